"""An encoder is made of a few files. Run as a module, this downloads those of the named model."""

import sys
from collections.abc import Callable
from pathlib import Path

WEIGHTS = "model.safetensors"
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
LAYOUTS = (
    "A text encoder has tokenizer.json and model.onnx, perhaps in onnx/. A picture encoder is a "
    f"ResNet-18 or ResNet-34 of timm, with config.json and {WEIGHTS}."
)


def model_files(find: Callable[[str], Path | None]) -> list[Path] | None:
    """Return a tokenizer and a graph, or a configuration and weights, if both are found."""
    if tokenizer := find("tokenizer.json"):
        graph = next(filter(None, map(find, _GRAPHS)), None)
        return [tokenizer, graph] if graph else None
    config = find("config.json")
    weights = config and b"pretrained_cfg" in config.read_bytes() and find(WEIGHTS)
    return [config, weights] if config and weights else None


def _download(name: str) -> None:
    from huggingface_hub import hf_hub_download, list_repo_files

    try:
        offered = list_repo_files(name)
        found = model_files(lambda f: Path(hf_hub_download(name, f)) if f in offered else None)
    except Exception as error:  # The Hub's errors and those of its HTTP client share no base.
        sys.exit(" ".join(str(error).split())[:300] or type(error).__name__)
    if not found:
        sys.exit(f"It is no encoder that BALAF can run. {LAYOUTS}")


if __name__ == "__main__":
    _download(sys.argv[1])
