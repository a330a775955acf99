#!/usr/bin/env python3
"""Start BALAF from a checkout, on a machine that has only Python.

    python3 launch.py [ARGUMENTS]         the same as `balaf [ARGUMENTS]`
    python3 launch.py --pretrained        offers the pretrained encoders, one by one
    python3 launch.py --test [...]        the quick tests, with no display; the rest goes to pytest
    python3 launch.py --test --all [...]  also many seeds, downloaded data and real windows
    python3 launch.py --python [...]      the environment's Python, for scripts and for pip

It keeps its own environment in .venv, or on a Mac in ~/Library/Application Support/balaf. It needs
the network only when pyproject.toml has changed.
"""

import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
if sys.platform == "darwin":
    # iCloud syncs Desktop and Documents. It hides what is in a .venv there, even from Qt.
    NAME = f"{ROOT.name}-{hashlib.sha256(bytes(ROOT)).hexdigest()[:8]}"
    ENVIRONMENT = Path.home() / "Library/Application Support/balaf/environments" / NAME
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
WITHOUT_QT = ("run", "predict", "room", "fetch", "--pretrained", "--python", "--help", "-h")
ENCODERS = {
    "Xenova/all-MiniLM-L6-v2": "for texts, 24 MB",
    "timm/resnet18.a1_in1k": "for pictures, 47 MB",
}


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"BALAF needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    from balaf_gui.core import system

    testing = arguments[:1] == ["--test"]
    command = arguments[0] if arguments else ""
    if command not in (*WITHOUT_QT, "--version"):
        missing = system.missing_libraries(
            window=not testing and command not in ("sweep", "render") and system.uses_x11()
        )
        # A sweep needs them only for its figure.
        if missing and not install_packages(list(missing.values())) and command != "sweep":
            sys.exit(system.advice(missing))
    prepare_environment("[test]" if testing else "")
    if command == "--pretrained":
        return offer_encoders()
    if command == "--python":
        return become(arguments[1:])
    if testing:
        os.chdir(ROOT)
        return become(["-m", "pytest", *pytest_arguments(arguments[1:])])
    return become(["-m", "balaf_gui", *arguments])


def offer_encoders() -> int:
    """Ask about each on a terminal. Elsewhere, the flag itself is the request for both."""
    print("An encoder needs ONNX Runtime and its companions: about 100 MB. Ctrl+C cancels.")
    try:
        for name, about in ENCODERS.items():
            is_wanted = not sys.stdin.isatty() or agrees(f"Download {name} ({about})?")
            if is_wanted and not run([str(PYTHON), "-m", "balaf_gui", "fetch", name]):
                return 2
    except (KeyboardInterrupt, EOFError):
        return 130
    return 0


def agrees(question: str) -> bool:
    return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")


def pytest_arguments(arguments: "list[str]") -> "list[str]":
    tier = [] if "--all" in arguments else ["-m", "not slow"]
    rest = [argument for argument in arguments if argument != "--all"]
    return ["-n", "auto", "--maxprocesses", "4", *tier, *rest]


def become(arguments: "list[str]") -> int:
    """Hand this process over to the environment's Python, so that signals reach BALAF itself."""
    if os.name == "posix":
        os.execv(PYTHON, [str(PYTHON), *arguments])
    # Windows sends Ctrl+C to both. Taking it here would kill BALAF before it has saved its work.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([PYTHON, *arguments])


def install_packages(packages: "list[str]") -> bool:
    """Install Debian packages. Unless this is root, it asks first."""
    if not shutil.which("apt-get"):
        return False
    sudo = [] if hasattr(os, "geteuid") and os.geteuid() == 0 else ["sudo"]
    if sudo:
        if not (sys.stdin.isatty() and shutil.which("sudo")):
            return False
        question = f"BALAF needs {' '.join(packages)}.\nInstall them with sudo apt-get?"
        if not agrees(question):
            return False
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    run([*apt, "update"])
    return run([*apt, "install", "-y", "--no-install-recommends", *packages])


def prepare_environment(extras: str) -> None:
    stamp = ENVIRONMENT / f"balaf-ready{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
    if not (PYTHON.exists() and run([str(PYTHON), "-c", "import pip"])):
        package = f"python3.{sys.version_info.minor}-venv"
        if not (importlib.util.find_spec("ensurepip") or install_packages([package])):
            sys.exit(
                f"Python's venv is missing. On Debian or Ubuntu: sudo apt-get install {package}"
            )
        if not run([sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)]):
            sys.exit(f"{ENVIRONMENT} could not be made. Is this folder writable?")
    if not run([str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}"]):
        sys.exit("The Python packages could not be installed. The first start needs the network.")
    stamp.write_text(wanted)
    (ENVIRONMENT / "balaf-ready").write_text(wanted)
    print("Pretrained encoders learn from fewer answers: launch.py --pretrained", file=sys.stderr)


def run(command: "list[str]") -> bool:
    """Standard output is left to BALAF."""
    return subprocess.call(command, stdout=sys.stderr) == 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
