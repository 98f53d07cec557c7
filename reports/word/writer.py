"""Writes the letterhead, paragraphs, pictures, tables and footer of a Word report."""

import io
from collections.abc import Mapping, Sequence
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from docx.document import Document
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.shared import Pt

from reports import paper
from reports.charts import Chart
from reports.excerpts import PrintedTable
from reports.office_files import with_own_properties
from reports.outline import LOGO, Outline
from reports.paper import TEXT_WIDTH, Block, Paragraph, chart_description
from reports.text_fit import column_widths
from reports.word.styles import CELL, PICTURE, TABLE, element, empty_document

_TWIPS = 20
_LONGEST_FOOTER = 110


def word_report(outline: Outline, blocks: Sequence[Block], pictures: Mapping[Chart, bytes]) -> bytes:
    """`pictures` has a PNG of each chart among the blocks."""
    document = empty_document(outline.language)
    if (logo := outline.logo) is not None:
        _add_picture(document, logo.png, logo.fitted(*paper.LOGO_BOX)[0], outline.language(LOGO))
        document.paragraphs[-1].paragraph_format.space_after = Pt(6)
    if outline.organisation:
        document.add_paragraph(outline.organisation, paper.ORGANISATION.name)
    # The library would search all the styles twice for each paragraph.
    ids = {style.name: style.style_id for style in document.styles}
    last: Any = None
    for block in blocks:
        if isinstance(block, Paragraph):
            if block.style is paper.NOTE and last._p.style == ids[paper.FIGURE_CAPTION.name]:
                last.paragraph_format.keep_with_next = True
            last = document.add_paragraph(block.text)
            last._p.style = ids[block.style.name]
        elif isinstance(block, Chart):
            _add_picture(document, pictures[block], TEXT_WIDTH, chart_description(block, outline.language))
        else:
            _add_table(document, block, noted=bool(block.footnote(outline.language)))
    if isinstance(blocks[-1], PrintedTable):
        # Word cannot end a document with a table.
        document.add_paragraph()
    _add_footer(document, outline)
    content = io.BytesIO()
    document.save(content)
    return with_own_properties(content.getvalue(), "word/document.xml", outline)


def _add_picture(document: Document, png: bytes, width: float, description: str) -> None:
    run = document.add_paragraph(style=PICTURE.name).add_run()
    run.add_picture(io.BytesIO(png), width=Pt(width))
    run.element.xpath(".//wp:docPr")[0].set("descr", description)
    run.element.xpath(".//wp:inline")[0].attrib.update({f"dist{side}": "0" for side in "TBLR"})


def _add_table(document: Document, table: PrintedTable, *, noted: bool) -> None:
    """As XML, since the library takes a millisecond for a cell, and a named list has thousands."""
    ems = column_widths(table.headers, table.rows, TEXT_WIDTH / CELL.size)
    widths = [round(em * CELL.size * _TWIPS) for em in ems]
    text_style = document.styles[CELL.name].style_id

    def row(position: int, texts: Sequence[str]) -> str:
        focus = position == table.focus
        last = position == len(table.rows) - 1
        keep = "<w:keepNext/>" if (noted if last else paper.keeps_with_next(table, position)) else ""
        shade = f'<w:shd w:val="clear" w:color="auto" w:fill="{paper.TINT}"/>' if focus else ""
        cells = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{shade}</w:tcPr><w:p><w:pPr>'
            f'<w:pStyle w:val="{text_style}"/>{keep}<w:jc w:val="{"right" if numeric else "left"}"/></w:pPr>'
            f"<w:r>{'<w:rPr><w:b/></w:rPr>' if focus else ''}<w:t>{escape(text)}</w:t></w:r></w:p></w:tc>"
            for text, width, numeric in zip(texts, widths, table.numeric, strict=True)
        )
        return (
            f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' if position < 0 else ''}</w:trPr>{cells}</w:tr>"
        )

    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    rows = "".join(row(position, texts) for position, texts in enumerate((table.headers, *table.rows), -1))
    content = (
        f'<w:tblPr><w:tblStyle w:val="{document.styles[TABLE].style_id}"/>'
        f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
        f'<w:tblLook w:val="0620"/><w:tblCaption w:val={quoteattr(table.title)}/></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{rows}"
    )
    document.element.body.sectPr.addprevious(element("tbl", content=content))


def _add_footer(document: Document, outline: Outline) -> None:
    line: Any = document.sections[0].footer.paragraphs[0]
    line.paragraph_format.tab_stops.add_tab_stop(Pt(TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    title = outline.running_title
    line.add_run((title if len(title) <= _LONGEST_FOOTER else title[: _LONGEST_FOOTER - 1] + "…") + "\t")
    line.runs[-1].element.addnext(element("fldSimple", 'w:instr="PAGE"', "<w:r><w:t>1</w:t></w:r>"))
