"""The slides of a deck, in order: the title, the findings, a slide for each page, cautions and method."""

import textwrap
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE

from messages import msg
from reports.office_files import with_own_properties
from reports.outline import APPENDIX, CAUTIONS, CHECKS, FINDINGS, LIMITS, METHOD, Outline, Section
from reports.slides.layouts import (
    TEXTS,
    content_box,
    has_title_on_top,
    is_cover,
    is_decorated,
    unfitness_for_pages,
)
from reports.slides.lists import HeadedList, add_findings, side_by_side
from reports.slides.page import fill_page, fill_with_table
from reports.slides.slide import HEIGHT, PANEL_MARGIN, Box, Slide, Words
from reports.slides.template import (
    COVER_FOOT,
    element,
    layouts_of,
    opened_template,
    own_template,
    title_of,
)

# A template's font is unknown, and may be as wide as Verdana.
_TEMPLATE_WIDENING = 1.12
_LONGEST_BULLET, _TITLE_LINE, _GROUND_MARGIN = 700, 24, 10


def deck(outline: Outline) -> bytes:
    """Raises a `Problem` if the template cannot be read."""
    slides = _Deck(outline)
    slides.add_cover()
    language = outline.language
    if not outline.sections:
        slides.add_list(language(FINDINGS), outline.findings)
    elif outline.findings:
        slides.add_findings(language(FINDINGS), outline.sections)
    for section in outline.sections:
        slides.add_page(section, section.heading)
    cautions = HeadedList(language(CAUTIONS), outline.cautions, "accent2")
    limits, method = (
        HeadedList(language(LIMITS), outline.limits),
        HeadedList(language(METHOD), outline.method),
    )
    together = language(msg("Cautions, limits and method") if outline.cautions else APPENDIX)
    if not slides.add_lists(together, [cautions, limits, method]):
        paired = slides.add_lists(language(msg("Cautions and limits")), [cautions, limits])
        for each in [method] if paired else [cautions, limits, method]:
            slides.add_list(each.heading, each.texts, each.colour)
    if outline.checks is not None:
        slides.add_page(outline.checks, language(CHECKS))
    return with_own_properties(slides.saved(), "ppt/presentation.xml", outline)


class _Deck:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._own = outline, not outline.template
        self._presentation = own_template() if self._own else opened_template(outline.template)
        layouts = [layout for layout in layouts_of(self._presentation) if title_of(layout)]
        self._cover = min(layouts, key=lambda layout: not is_cover(layout))
        self._layout = min(layouts, key=unfitness_for_pages)
        self._slides: list[Slide] = []
        self._boxes: dict[Any, Box] = {}

    def add_cover(self) -> None:
        outline, slide = self._outline, self._add(self._cover)
        title = slide.set_title(outline.title, 44 if self._own else 38, 20)
        issuer = [(outline.organisation, 18), (outline.date, 15)]
        lines = [(outline.subject, 24), *([] if self._own else issuer)]
        place = next((s for s in slide.native.placeholders if s.placeholder_format.type in TEXTS), None)
        box = (
            slide.box_of(place)
            if place and place.width
            else Box(title.left, title.bottom + 8, title.width, 130)
        )
        if place is not None and place.width:
            slide.set_text(place.text_frame, _shrunk(slide, lines, box))
        else:
            slide.add_text(_shrunk(slide, lines, box), box)
        if self._own:
            foot, corner = Box(title.left, COVER_FOOT + 28, title.width, 68).split(0.72)
            slide.add_text(_shrunk(slide, issuer, foot), foot)
            corner = corner._replace(top=COVER_FOOT + 22, height=66)
        else:
            corner = Box(slide.width - 190, 20, 160, 56)
        if outline.logo is not None:
            slide.add_logo(outline.logo, corner, right=True)

    def add_findings(self, title: str, sections: Sequence[Section]) -> None:
        while sections:
            slide, box = self._add_titled(title)
            sections = sections[add_findings(slide, sections, self._under_one_line(box)) :]

    def add_page(self, section: Section, label: str) -> None:
        slide, box = self._add_labelled(section.sentence, label)
        if (table := fill_page(slide, section, box)) is not None:
            slide, box = self._add_labelled(table.title, label)
            fill_with_table(slide, table, box)

    def add_lists(self, title: str, lists: Sequence[HeadedList]) -> bool:
        """Side by side on one slide. False, with nothing added, unless there are several and they fit."""
        if len(lists := [each for each in lists if each.texts]) < 2:
            return False
        slide, box = self._add_titled(title)
        if (fitted := side_by_side(slide, lists, self._under_one_line(box))) is None:
            self._remove_last()
            return False
        size, places = fitted
        for each, place in zip(lists, places, strict=True):
            slide.add_panel(each.words(size), place, each.colour)
        return True

    def add_list(self, title: str, texts: Sequence[str], colour: str = "accent1") -> None:
        """All are shown, on as many slides as that takes."""
        items = [part for each in texts for part in textwrap.wrap(each, _LONGEST_BULLET)]
        sizes: tuple[int, ...] = (18, 17, 16, 15, 14)
        while items:
            slide, box = self._add_titled(title)
            box = self._under_one_line(box)
            room = box.inside(PANEL_MARGIN)
            drafts = [[Words(text, size, bullet=True) for text in items] for size in sizes]
            words = max(drafts, key=lambda draft: slide.fitting(draft, room))
            words = words[: max(slide.fitting(words, room), 1)]
            height = slide.height_of(words, room.width) + 2 * PANEL_MARGIN
            slide.add_panel(words, box._replace(height=min(height, box.height)), colour)
            items, sizes = items[len(words) :], sizes[-1:]

    def saved(self) -> bytes:
        for slide in self._slides:
            slide.finish()
        presentation, content = self._presentation, BytesIO()
        # The library adds a master for notes, but does not list it.
        for name, relationship in presentation.part.rels.items():
            unlisted = not presentation.element.xpath("p:notesMasterIdLst")
            if relationship.reltype == RELATIONSHIP_TYPE.NOTES_MASTER and unlisted:
                listed = element("p:notesMasterIdLst", f'<p:notesMasterId r:id="{name}"/>')
                presentation.element.sldMasterIdLst.addnext(listed)
        presentation.save(content)
        return content.getvalue()

    def _add(self, layout: Any) -> Slide:
        widening = 1.0 if self._own else _TEMPLATE_WIDENING
        self._slides.append(Slide(self._presentation, layout, self._outline.language, widening, self._boxes))
        return self._slides[-1]

    def _remove_last(self) -> None:
        self._slides.pop()
        listed = self._presentation.element.sldIdLst
        self._presentation.part.rels.pop(listed[-1].rId)
        listed.remove(listed[-1])

    def _under_one_line(self, box: Box) -> Box:
        """Merilo's own design keeps room for a title of two lines, which a heading does not need."""
        if not self._own:
            return box
        slide = self._slides[-1]
        title = slide.native.shapes.title
        slide.move(title, slide.box_of(title).without_foot(_TITLE_LINE))
        return box.below(-_TITLE_LINE)

    def _add_labelled(self, title: str, label: str) -> tuple[Slide, Box]:
        slide, box = self._add_titled(title)
        if self._own:
            slide.add_text([Words(label, 13, bold=True, colour="accent1")], Box(box.left, 21, box.width, 18))
        else:
            slide.notes.append(label)
        return slide, box

    def _add_titled(self, title: str) -> tuple[Slide, Box]:
        """The slide, and the room on it for content."""
        slide = self._add(self._layout)
        box, shape = content_box(slide, self._layout), slide.native.shapes.title
        if not has_title_on_top(self._layout):
            # A title meant for a few words in the middle would leave a chart no room.
            top = min(slide.box_of(shape).top, HEIGHT / 4)
            slide.move(shape, box._replace(top=top, height=2.5 * _TITLE_LINE))
        top = slide.set_title(title, 22, 16).bottom + 6
        slide.add_footer(self._outline.running_title, len(self._slides))
        if self._own and self._outline.logo is not None:
            slide.add_logo(self._outline.logo, Box(780, 509, 100, 22), right=True)
        box = box.below(min(max(top - box.top, 0), box.height / 2))
        if is_decorated(slide, self._layout, box):
            slide.add_ground(box)
            box = box.inside(_GROUND_MARGIN)
        return slide, box


def _shrunk(slide: Slide, lines: Sequence[tuple[str, int]], box: Box) -> list[Words]:
    """Each text in its size, or all in smaller ones if the box needs that."""
    drafts = [[Words(text, size * share) for text, size in lines if text] for share in (1, 0.85, 0.7, 0.6)]
    return max(drafts, key=lambda draft: slide.fitting(draft, box))
