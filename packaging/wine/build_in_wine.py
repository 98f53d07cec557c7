"""Runs build.py: its first half in Wine, and its second with Debian's NSIS."""

import os
import shutil
import sys
from pathlib import Path

from wine_prefix import DIST, PYTHON, WORK, fresh_prefix, screen, step, tool

BUILD = Path(__file__).parents[1] / "build.py"


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    step("Making a Wine prefix")
    prefix = fresh_prefix(Path("/tmp/prefix"), "builder")
    os.environ["WINEPATH"] = ";".join(map(prefix.windows_path, (PYTHON, PYTHON / "Library/bin")))
    step("PyInstaller")
    with screen(), prefix.running():
        python = (PYTHON / "python.exe", "-X", "utf8")
        prefix.run(*python, BUILD, "--only", "bundle", "--work", WORK, seconds=1800)
    step("NSIS and zip")
    package = (BUILD, "--only", "package", "--work", WORK, "--out", DIST)
    print(tool(sys.executable, "-B", *package, seconds=1200), end="")


if __name__ == "__main__":
    main()
