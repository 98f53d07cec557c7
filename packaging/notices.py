"""Gathers the licence of everything that the bundle took from elsewhere."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# Qt's wheels carry no licence text.
_QT_LICENCES = [
    Path(__file__).parent / "licences" / name for name in ("Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt")
]


def third_party_notices(sources: Iterable[str]) -> str:
    """`sources` are the paths from which the bundle's files and modules were taken."""
    bundled = set(map(_comparable, sources))
    parts = ["Merilo includes the following software by others, each under its own licence."]
    for title, licences in (*_python(bundled), *_wheels(bundled)):
        if not licences:
            raise SystemExit(f"{title} is in the bundle, but its licence text was not found.")
        parts.append(f"{'=' * 80}\n{title}\n{'=' * 80}")
        parts += [path.read_text(encoding="utf-8", errors="replace").strip() for path in licences]
    return "\n\n".join(parts) + "\n"


def _wheels(bundled: set[str]) -> Iterator[tuple[str, list[Path]]]:
    for wheel in sorted(distributions(), key=lambda wheel: wheel.name.lower()):
        files = [Path(str(file.locate())) for file in wheel.files or ()]
        if bundled.intersection(map(_comparable, files)):
            yield f"{wheel.name} {wheel.version}", _licences(wheel, files)


def _licences(wheel: Distribution, files: list[Path]) -> list[Path]:
    if wheel.name.lower().startswith("pyside6"):
        return _QT_LICENCES
    if wheel.name.lower() == "shiboken6":
        return _QT_LICENCES[:1]
    return [path for path in files if ".dist-info" in str(path) and _LICENCE_NAME.search(path.name)]


def _python(bundled: set[str]) -> Iterator[tuple[str, list[Path]]]:
    """Python's own build has one licence file for itself and its libraries. Conda's has a package each."""
    home = Path(sys.base_prefix)
    records = sorted(home.glob("conda-meta/*.json"))
    if not records:
        yield f"Python {sys.version.split()[0]}", list(home.glob("LICENSE.txt"))
    for record in records:
        package = json.loads(record.read_text(encoding="utf-8"))
        if bundled.intersection(_comparable(home / file) for file in package["files"]):
            folder = home / "conda-licences" / record.stem
            texts = [path for path in sorted(folder.rglob("*")) if path.suffix.lower() in ("", ".txt", ".md")]
            yield f"{package['name']} {package['version']}", [path for path in texts if path.is_file()]


def _comparable(path: str | Path) -> str:
    return os.path.normcase(os.path.normpath(path))
