"""Run the quick tests at both ends of what pyproject.toml allows. It needs micromamba.

python3 .ci/bounds.py                  both ends
python3 .ci/bounds.py lowest [...]     the oldest Python, and every dependency at its bound
python3 .ci/bounds.py newest [...]     the newest Python, and the newest of every dependency

Further arguments go to pytest. The environments are made anew in dist/bounds.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
ENDS = {
    "lowest": ("python" + PROJECT["requires-python"].removeprefix(">"), "lowest-direct"),
    "newest": ("python", "highest"),
}


def main(arguments: list[str]) -> int:
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba, which fetches the Pythons from conda-forge.")
    ends = [arguments.pop(0)] if arguments and arguments[0] in ENDS else list(ENDS)
    passed = {end: passes(end, arguments) for end in ends}
    for end, has_passed in passed.items():
        print(f"{end}: {'passed' if has_passed else 'FAILED'}")
    return 0 if all(passed.values()) else 1


def passes(end: str, arguments: list[str]) -> bool:
    wanted, resolution = ENDS[end]
    home = ROOT / "dist" / "bounds" / end
    python = home / ("python.exe" if os.name == "nt" else "bin/python")
    uv = home / ("Library/bin/uv.exe" if os.name == "nt" else "bin/uv")
    shutil.rmtree(home, ignore_errors=True)
    channel = ["--override-channels", "--channel", "conda-forge"]
    install = [uv, "pip", "install", "--quiet", "--python", python, "--only-binary", ":all:"]
    if not (
        run("micromamba", "create", "--quiet", "--yes", "--prefix", home, *channel, wanted, "uv")
        and run(*install, "--resolution", resolution, "--editable", ".[test]")
    ):
        return False
    listed = subprocess.check_output([uv, "pip", "list", "--python", python, "--format", "json"])
    installed = {canonical(each["name"]): each["version"] for each in json.loads(listed)}
    run(python, "--version")
    print(*(f"{name} {installed.get(name, 'absent')}" for name in bounds()), sep=", ", flush=True)
    left_out = untried(bounds(), installed) if end == "lowest" else []
    for name in left_out:
        print(
            f"{name} cannot be installed at its bound. Raise it to {installed[name]}.", flush=True
        )
    return run(python, "-m", "pytest", "-q", "-m", "not slow", *arguments) and not left_out


def bounds() -> dict[str, str]:
    """Give the lowest declared version of all that BALAF, its extras and its tests need."""
    extras = (each for name, each in PROJECT["optional-dependencies"].items() if name != "dev")
    found = {}
    for group in (PROJECT["dependencies"], *extras):
        for requirement in group:
            if not requirement.startswith(PROJECT["name"]):
                match = re.match(r"([\w.-]+)(?:\[.*\])?>=([\d.]+)", requirement)
                if not match:
                    sys.exit(f"{requirement} has no lower bound.")
                found[canonical(match[1])] = match[2]
    return found


def untried(declared: dict[str, str], installed: dict[str, str]) -> list[str]:
    """Name the packages that another requirement has pushed above their bound."""

    def short(version: str) -> str:
        return re.sub(r"(\.0)+$", "", version)

    return [name for name, bound in declared.items() if short(installed[name]) != short(bound)]


def canonical(name: str) -> str:
    return re.sub(r"[_.]", "-", name.lower())


def run(*command: str | Path) -> bool:
    return subprocess.call(command, cwd=ROOT) == 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
