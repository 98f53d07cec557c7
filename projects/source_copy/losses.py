"""What a copy lacks, found by comparing its parts with those of the source."""

import io
import re
import zipfile

from messages import Message, msg

# Each is a pattern of part names, a pattern to count in those parts, and what the user calls it.
_FEATURES = (
    (r"vbaProject\.bin", rb"\A", msg("macros")),
    (r"charts/chart", rb"\A", msg("some charts")),
    # Office keeps a PNG of each SVG picture, and that is copied.
    (r"(?i)xl/media/(?!.*\.svg$)", rb"\A", msg("some pictures")),
    (r"drawings/drawing", rb"<(?:\w+:)?(?:sp|cxnSp)[ >]", msg("shapes and text boxes")),
    (r"ctrlProps/|activeX/", rb"\A", msg("buttons and other controls")),
    (r"embeddings/", rb"\A", msg("embedded documents")),
    (r"slicers/|timelines/", rb"\A", msg("slicers")),
    (r"pivotTables/", rb"\A", msg("pivot tables")),
    (r"threadedComments/", rb"\A", msg("replies to comments")),
    (r"connections\.xml|queryTables/|xl/model/", rb"\A", msg("queries and data connections")),
    (r"xl/metadata\.xml", rb"\A", msg("the spilling of dynamic array formulas")),
    (r"worksheets/", rb"<\w+:sparkline>", msg("sparklines")),
    (r"worksheets/", rb"<(?:\w+:)?cfRule ", msg("some conditional formats")),
    (r"worksheets/", rb"<(?:\w+:)?dataValidation ", msg("some drop-down lists")),
    (r"_xmlsignatures/", rb"\A", msg("digital signatures")),
)


def losses(source: bytes, made: bytes) -> list[Message]:
    before, after = _parts(source), _parts(made)
    lost = [
        name for parts, item, name in _FEATURES if _count(after, parts, item) < _count(before, parts, item)
    ]
    found = [msg("The copy will lack: {features}.", features=tuple(lost))] if lost else []
    if _count(after, r"charts/chart", rb"\A"):
        found.append(msg("Charts are drawn anew, and may lose some of their formatting."))
    if _count(before, r"worksheets/", rb"<(?:\w+:)?f[ >]"):
        found.append(
            msg("Formulas are kept, but show no values until the copy is opened in Excel for editing.")
        )
    return found


def _parts(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith((".rels", "/"))}


def _count(parts: dict[str, bytes], names: str, item: bytes) -> int:
    return sum(len(re.findall(item, data)) for name, data in parts.items() if re.search(names, name))
