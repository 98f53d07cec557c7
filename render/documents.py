"""An outline as the bytes of a PDF, a Word report or a deck."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

from algorithms.progress import Progress
from render.charts.pictures import chart_image, png_bytes
from render.jobs import Job
from reports.charts import Chart

if TYPE_CHECKING:
    from reports.outline import Outline


def document_bytes(outline: Outline, suffix: str) -> Generator[Job, Any, bytes]:
    """Steps of a task. `suffix` is one of `reports.document.SUFFIXES`."""
    from render.pdf import pdf_report

    write = {".pdf": pdf_report, ".docx": _word, ".pptx": _slides}[suffix.lower()]
    return write(outline)


def _word(outline: Outline) -> Generator[Job, Any, bytes]:
    from render.pdf import printed_size
    from reports.paper import paper_blocks

    blocks, pictures = paper_blocks(outline), {}
    for chart in (block for block in blocks if isinstance(block, Chart)):
        pictures[chart] = yield from png_bytes(chart_image(chart, outline.language, printed_size(chart)))

    def write(_: Progress) -> bytes:
        from reports.word.writer import word_report

        return word_report(outline, blocks, pictures)

    content: bytes = yield write
    return content


def _slides(outline: Outline) -> Generator[Job, Any, bytes]:
    def write(_: Progress) -> bytes:
        from reports.slides.deck import deck

        return deck(outline)

    content: bytes = yield write
    return content
