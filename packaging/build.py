"""Builds the Windows installer and the portable zip. docs/building.md says how to run it."""

import argparse
import os
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path, PureWindowsPath

from contents import CONSOLE_PROGRAM, OWN_FOLDER, PROJECT, WINDOW_PROGRAM

sys.path.insert(1, str(PROJECT))

from resources import VERSION

HERE = Path(__file__).parent
INSTALLER = f"Merilo-{VERSION}-setup.exe"
PORTABLE = f"Merilo-{VERSION}-portable.zip"
LARGEST_INSTALLER_BYTES = 85_000_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=PROJECT / "build", help="folder for the bundle")
    parser.add_argument("--out", type=Path, default=PROJECT / "dist", help="folder for the two results")
    parser.add_argument("--only", choices=["bundle", "package"], help="only the bundle needs Windows")
    options = parser.parse_args()
    if options.only != "package":
        bundle(options.work.absolute())
    if options.only != "bundle":
        package(options.work.absolute(), options.out.absolute())


def bundle(work: Path) -> None:
    """Leave the runnable program in `work`/Merilo, and the installer's pictures beside it."""
    if os.name != "nt":
        raise SystemExit("PyInstaller needs Windows. On Debian, run packaging/wine-build.sh.")
    _require_pinned_versions()
    import PyInstaller.__main__

    import artwork

    work.mkdir(parents=True, exist_ok=True)
    artwork.write_icon(work / "merilo.ico")
    artwork.write_side_panel(work / "side-panel.bmp")
    folders = ["--distpath", str(work), "--workpath", str(work / "pyinstaller")]
    PyInstaller.__main__.run(["--noconfirm", "--clean", *folders, str(HERE / "merilo.spec")])
    _write_examples(work / "Merilo" / "Examples")


def _require_pinned_versions() -> None:
    installed = {f"{wheel.name.lower().replace('_', '-')}=={wheel.version}" for wheel in distributions()}
    pins = (HERE / "requirements.txt").read_text(encoding="utf-8").split()
    if unmet := [pin for pin in pins if pin not in installed]:
        raise SystemExit(f"Install packaging/requirements.txt first. Missing: {', '.join(unmet)}.")


def _write_examples(folder: Path) -> None:
    from analyses.catalog import METHODS
    from main import main as merilo
    from messages import LANGUAGES

    for language in LANGUAGES.values():
        for method in METHODS.values():
            files = folder / language.name / language(method.title)
            files.mkdir(parents=True)
            outputs = ["--files", str(files), "-o", f"{files}.xlsx"]
            if merilo(["example", method.id, *outputs, "--lang", language.code]) != 0:
                raise SystemExit(f"Could not write {files}.")


def package(work: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with subprocess.Popen(installer_command(work, out / INSTALLER, VERSION)) as makensis:
        shutil.make_archive(str(out / PORTABLE.removesuffix(".zip")), "zip", work, "Merilo")
    if makensis.returncode != 0:
        raise SystemExit("NSIS could not make the installer.")
    for name in (INSTALLER, PORTABLE):
        print(f"{name}: {(out / name).stat().st_size:,} bytes")
    if (out / INSTALLER).stat().st_size > LARGEST_INSTALLER_BYTES:
        raise SystemExit(f"The installer is over {LARGEST_INSTALLER_BYTES:,} bytes: see contents.py.")


def installer_command(work: Path, installer: Path, version: str) -> list[str]:
    """Write the list of files that installer.nsi includes, and return the call that compiles it."""
    (work / "loose-files.nsh").write_text(loose_file_macros(work / "Merilo"), encoding="utf-8-sig")
    definitions = {
        "WORK": work,
        "INSTALLER": installer,
        "VERSION": version,
        "WINDOW_PROGRAM": f"{WINDOW_PROGRAM}.exe",
        "CONSOLE_PROGRAM": f"{CONSOLE_PROGRAM}.exe",
        "OWN_FOLDER": OWN_FOLDER,
        # NSIS for Windows comes with the 32-bit target alone, and 64-bit Wine cannot run that.
        "TARGET": "x86-unicode" if os.name == "nt" else "amd64-unicode",
    }
    flags = [f"-D{name}={value}" for name, value in definitions.items()]
    return [_makensis(), "-V2", "-WX", "-INPUTCHARSET", "UTF8", *flags, str(HERE / "installer.nsi")]


def loose_file_macros(bundle: Path) -> str:
    """Files outside Merilo's own folder are removed by name, since a user's files may lie among them."""
    paths = [
        path for path in sorted(bundle.rglob("*"), reverse=True) if bundle / OWN_FOLDER not in path.parents
    ]
    quoted = {path: f'"$INSTDIR\\{PureWindowsPath(path.relative_to(bundle))}"' for path in paths}
    lines = [
        "!macro REMOVE_LOOSE_FILES",
        *(f"{'RMDir' if path.is_dir() else 'Delete'} {quoted[path]}" for path in paths),
        "!macroend",
        "!macro PROTECT_EXAMPLES",
        *(f"SetFileAttributes {quoted[path]} READONLY" for path in paths if path.suffix == ".xlsx"),
        "!macroend",
    ]
    return "\n".join(lines) + "\n"


def _makensis() -> str:
    # NSIS's own installer does not add it to PATH.
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if found := shutil.which("makensis") or shutil.which("makensis", path=usual):
        return found
    raise SystemExit("Install NSIS 3 first: makensis was not found.")


if __name__ == "__main__":
    main()
