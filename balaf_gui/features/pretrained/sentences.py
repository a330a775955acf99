"""A sentence encoder runs in ONNX Runtime. A text's vector is the mean of its tokens' vectors."""

from functools import partial
from pathlib import Path

import numpy as np

from balaf_gui.core.arrays import Floats

_TOKENS = 128
_READ = 4000
"""So many characters hold more tokens than are used."""


class SentenceEncoder:
    def __init__(self, tokenizer: Path, graph: Path) -> None:
        import onnxruntime
        import tokenizers

        loaded = tokenizers.Tokenizer.from_file(str(tokenizer))
        if tokenizers.__version__.startswith("0."):
            loaded.no_padding()
            loaded.enable_truncation(_TOKENS)
            self._tokenize = loaded.encode
        else:
            cut = tokenizers.Truncation(_TOKENS)
            self._tokenize = partial(loaded.compile().encode, padding=None, truncation=cut)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def __call__(self, text: str) -> Floats:
        """Texts go one at a time, since in a quantized model a batch's texts affect each other."""
        ids = np.array([self._tokenize(text[:_READ]).ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        inputs = {each.name: known[each.name] for each in self._session.get_inputs()}
        return np.atleast_2d(self._session.run(None, inputs)[0][0]).mean(axis=0)
