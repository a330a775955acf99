"""Build the archives that need no Python, in dist. It runs on Debian or Ubuntu, with micromamba.

python3 .ci/portable.py [windows] [linux] [macos]

Windows and Linux get conda-forge's Python with PyPI's wheels. A Mac gets a script that fetches
its own. The scripts and the notes that go into the archives are in .ci/portable.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from email import message_from_bytes
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TEMPLATES = ROOT / ".ci" / "portable"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PYTHON = "3.11"
"""Later ones make Windows calls that Wine 8 lacks, so their archive could not be tried."""
ARCHIVES = {"windows": "zip", "linux": "gztar", "macos": "zip"}
HEIC_DECODER = "pillow-heif"
"""It is left out, because its wheels hold the encoder x265, which is under the GPL."""


@dataclass(frozen=True)
class Target:
    conda: str
    wheels: str
    site: str
    libraries: tuple[str, ...] = ()


TARGETS = {
    "windows": Target("win-64", "x86_64-pc-windows-msvc", "Lib/site-packages"),
    # Qt needs these small libraries, which many desktops lack.
    "linux": Target(
        "linux-64",
        "x86_64-manylinux_2_34",
        f"lib/python{PYTHON}/site-packages",
        ("xcb-util-cursor", "xcb-util-keysyms", "xcb-util-wm"),
    ),
}
# The linker and readline are under the GPL. The X libraries must be the desktop's own.
UNUSED_PACKAGES = re.compile(r"ld_impl.*|readline|ncurses|tk|libxcb|xorg-.*|pthread-stubs")
UNUSED_FILES = (
    "conda-meta", "etc", "include", "libs", "man", "Scripts", "Tools", "Library", "compiler_compat",
    "share/man", "lib/pkgconfig", "lib/python3.1", "**/*.pdb", "**/*.a", "**/__pycache__",
    "**/idlelib", "**/tkinter", "**/turtledemo", "**/_tkinter.*", "**/lib-dynload/readline.*",
    "**/lib2to3", "**/lib-dynload/_curses*", "**/site-packages/bin",
    "**/direct_url.json", "**/uv_cache.json",
    "**/scipy/**/tests", "**/sklearn/**/tests",
)  # fmt: skip
# The rest of Qt is large, and some of it is under the GPL alone.
USED_QT = re.compile(
    r"""(Qt/lib/lib)?Qt6?
        (Core|Gui|Widgets|Svg|DBus|OpenGL\w*|XcbQpa|WaylandClient|WlShell\w+)\.[^/]+
    | Qt/lib/libicu.* | (lib)?pyside6\.abi3\.(so.*|dll) | (msvcp|vcruntime|concrt)\w+\.dll
    | \w+\.py | support/.*
    | (Qt/)?plugins/(
        platforms/(lib)?q(windows|xcb|wayland|offscreen)\..* | imageformats/(?!(lib)?qpdf).*
        | (styles|iconengines|platformthemes|xcbglintegrations|wayland-[\w-]+-client)/.*
        | platforminputcontexts/lib(compose|ibus).* | wayland-shell-integration/libxdg-shell.so
    )""",
    re.VERBOSE,
)


def main(systems: list[str]) -> None:
    if not set(systems) <= ARCHIVES.keys() or not shutil.which("micromamba"):
        sys.exit(__doc__)
    (ROOT / "dist").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "dist") as name:
        scratch = Path(name)
        tools = scratch / "tools" / "bin"
        conda(tools.parent, "uv")
        run(tools / "uv", "build", "--quiet", "--wheel", "--out-dir", scratch, ROOT)
        (wheel,) = scratch.glob("*.whl")
        for system in systems or ARCHIVES:
            folder = scratch / system / "BALAF"
            lay_out(system, folder)
            if system in TARGETS:
                add_runtime(TARGETS[system], folder, wheel, tools)
            else:
                shutil.copy(wheel, folder)
            if system == "linux":  # This fails if too much of Qt was removed.
                first = min(folder.glob("scenarios/*.toml"))
                run(folder / "balaf", "render", first, "--out", scratch / "stage.png")
            stem = ROOT / "dist" / f"balaf-{PROJECT['version']}-{system}"
            archive = Path(
                shutil.make_archive(
                    str(stem), ARCHIVES[system], folder.parent, "BALAF", owner="root", group="root"
                )
            )
            packed, unpacked = megabytes([archive]), megabytes(files(folder))
            print(f"dist/{archive.name}: {packed} MB, and {unpacked} MB unpacked", flush=True)


def lay_out(system: str, folder: Path) -> None:
    shutil.copytree(TEMPLATES / system, folder)
    if system == "windows":  # cmd.exe misses labels in a file with Unix line ends.
        for file in folder.iterdir():
            file.write_text(file.read_text("utf-8"), "utf-8", newline="\r\n")
    for name in ("scenarios", "docs"):
        shutil.copytree(ROOT / name, folder / name)


def add_runtime(target: Target, folder: Path, wheel: Path, tools: Path) -> None:
    runtime, licences = folder / "runtime", folder / "licences"
    site = runtime / target.site
    # Python finds its own place. The prefix only keeps this machine's path out of the files.
    placing = ["--platform", target.conda, "--relocate-prefix", "/opt/balaf", "--always-copy"]
    conda(runtime, *placing, *target.libraries)
    parts = sort_out_conda(runtime, licences)
    # Windows finds libraries beside python.exe, with no change to PATH.
    for library in runtime.glob("Library/bin/*.dll"):
        library.replace(runtime / library.name)
    if (runtime / "python.exe").exists():
        remove([runtime / "lib", runtime / "bin"])  # micromamba puts pip there, as for Linux.
    else:
        remove(
            file for file in runtime.glob("bin/*") if not re.fullmatch(r"python[\d.]*", file.name)
        )

    install = [tools / "uv", "pip", "install", "--quiet", "--target", site, "--link-mode", "copy"]
    install += ["--python", tools / "python", "--python-platform", target.wheels]
    needed = (each for each in PROJECT["dependencies"] if not each.startswith(HEIC_DECODER))
    # pip and setuptools install a plug-in with no network.
    run(*install, "--only-binary", ":all:", *needed, "pip", "setuptools")
    run(*install, "--no-deps", wheel)
    (metadata,) = site.glob("balaf_gui-*/METADATA")
    about = re.sub(rf"Requires-Dist: {HEIC_DECODER}.*\n", "", metadata.read_text("utf-8"))
    metadata.write_text(about, "utf-8")

    remove(unused_qt(site / "PySide6"))
    for pattern in UNUSED_FILES:
        remove(runtime.glob(pattern))
    write_licences(licences, parts + wheel_parts(site))
    if leaks := naming(folder, str(ROOT)):
        sys.exit(f"These files hold a path of this machine: {', '.join(map(str, leaks))}")
    # A zip rounds the times of files, so the compiled ones are checked by hash.
    compiling = ["-q", "--invalidation-mode", "checked-hash", "-s", folder, site.parent]
    run(tools / "python", "-m", "compileall", *compiling)


def sort_out_conda(runtime: Path, licences: Path) -> list[str]:
    """Remove the unused packages. Copy the licences of the others, and list them."""
    parts = []
    for record in sorted(runtime.glob("conda-meta/*.json")):
        package = json.loads(record.read_text("utf-8"))
        name = package["name"]
        if UNUSED_PACKAGES.fullmatch(name):
            remove(runtime / file for file in package["files"])
        elif package["files"]:
            parts.append(f"{name} {package['version']}: {package['license']}")
            for texts in Path(package["extracted_package_dir"]).glob("info/licenses"):
                shutil.copytree(texts, licences / name)
    return parts


def wheel_parts(site: Path) -> list[str]:
    parts = []
    for file in sorted(site.glob("*.dist-info/METADATA")):
        about = message_from_bytes(file.read_bytes())
        classes = [each for each in about.get_all("Classifier", []) if each.startswith("License")]
        terms = about["License-Expression"] or " or ".join(c.split(" :: ")[-1] for c in classes)
        if about["Name"] != PROJECT["name"]:
            terms = terms or about.get("License", "see its folder").splitlines()[0]
            parts.append(f"{about['Name']} {about['Version']}: {terms}")
    return parts


def write_licences(licences: Path, parts: list[str]) -> None:
    for name in ("LGPL-3", "GPL-3", "Apache-2.0"):  # Some packages name these and lack the text.
        shutil.copy(Path("/usr/share/common-licenses", name), licences / f"{name}.txt")
    listing = "".join(f"{part}\n" for part in sorted(set(parts), key=str.lower))
    preface = (TEMPLATES / "licences.txt").read_text("utf-8")
    (licences / "README.txt").write_text(preface + listing, "utf-8")


def unused_qt(pyside: Path) -> list[Path]:
    return [f for f in files(pyside) if not USED_QT.fullmatch(f.relative_to(pyside).as_posix())]


def naming(folder: Path, text: str) -> list[Path]:
    return [file for file in files(folder) if text.encode() in file.read_bytes()]


def files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]


def megabytes(paths: Iterable[Path]) -> int:
    return round(sum(path.stat().st_size for path in paths) / 1e6)


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def conda(prefix: Path, *more: str) -> None:
    create = ["micromamba", "create", "--quiet", "--yes", "--no-pyc", "--prefix", prefix]
    run(*create, "--override-channels", "--channel", "conda-forge", f"python={PYTHON}", *more)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
