"""One slide and its text. Lengths and font sizes are in points of a slide that is 540 high."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE, PP_PLACEHOLDER
from pptx.enum.text import MSO_AUTO_SIZE
from pptx.util import Emu

from messages import Language
from reports.logo import Logo
from reports.office_files import LANGUAGE_TAGS
from reports.outline import LOGO
from reports.slides.template import element
from reports.text_fit import BOLD, line_count

HEIGHT = 540
LINE_SPACING = 1.2
_EMU_PER_POINT = 12_700
_JOINED = "\u00a0±\u00a0"
_INDENT, _GAP_AFTER = 1.1, 0.5
PANEL_MARGIN, _PANEL_OPACITY = 14, 0.08


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def below(self, height: float) -> "Box":
        """What is left under this much of its top."""
        return self._replace(top=self.top + height, height=self.height - height)

    def foot(self, height: float) -> "Box":
        return self.below(self.height - height)

    def without_foot(self, height: float) -> "Box":
        return self._replace(height=self.height - height)

    def inside(self, margin: float) -> "Box":
        return Box(self.left + margin, self.top + margin, self.width - 2 * margin, self.height - 2 * margin)

    def split(self, share: float, gap: float = 24) -> tuple["Box", "Box"]:
        width = (self.width - gap) * share
        rest = self._replace(left=self.left + width + gap, width=self.width - gap - width)
        return self._replace(width=width), rest


@dataclass(frozen=True)
class Words:
    """A paragraph."""

    text: str
    # None: as the template has it.
    size: float | None = None
    bold: bool = False
    italic: bool = False
    bullet: bool = False
    # A colour of the theme, such as "accent1", or "#rrggbb".
    colour: str = ""
    align: str = ""


def fill(colour: str, opacity: float = 1.0) -> str:
    tag = "srgbClr" if colour.startswith("#") else "schemeClr"
    alpha = f'<a:alpha val="{round(opacity * 100_000)}"/>' if opacity < 1 else ""
    return f'<a:solidFill><a:{tag} val="{colour.removeprefix("#")}">{alpha}</a:{tag}></a:solidFill>'


class Slide:
    def __init__(
        self, presentation: Any, layout: Any, language: Language, widening: float, boxes: dict[Any, Box]
    ) -> None:
        """`widening` allows for a font that is wider than Arial. A deck's slides share `boxes`."""
        self._boxes = boxes
        self.native = presentation.slides.add_slide(layout)
        self.language, self.widening = language, widening
        self._unit = presentation.slide_height / HEIGHT
        self.width = presentation.slide_width / self._unit
        # What did not fit, for the speaker.
        self.notes: list[str] = []

    def emu(self, *lengths: float) -> list[Emu]:
        return [Emu(round(length * self._unit)) for length in lengths]

    def hundredths(self, size: float) -> int:
        """A font size as PowerPoint keeps it, to half a point."""
        return max(100, 50 * round(2 * size * self._unit / _EMU_PER_POINT))

    def box_of(self, shape: Any) -> Box:
        """Kept, since the library searches the layout and the master for each side of a placeholder."""
        if shape.element not in self._boxes:
            sides = shape.left, shape.top, shape.width, shape.height
            self._boxes[shape.element] = Box(*((each or 0) / self._unit for each in sides))
        return self._boxes[shape.element]

    def move(self, shape: Any, box: Box) -> None:
        shape.left, shape.top, shape.width, shape.height = self.emu(*box)
        self._boxes.pop(shape.element, None)

    def height_of(self, paragraphs: Sequence[Words], width: float) -> float:
        total = 0.0
        for each in paragraphs:
            assert each.size is not None
            room = (width / each.size - _INDENT * each.bullet) / self.widening / (BOLD if each.bold else 1)
            total += each.size * (LINE_SPACING * line_count(each.text, max(room, 1)) + _GAP_AFTER)
        return total

    def text_height(self, paragraphs: Sequence[Words], width: float) -> float:
        """Without the space after the last of them."""
        return self.height_of(paragraphs, width) - _GAP_AFTER * (paragraphs[-1].size or 0)

    def fitting(self, paragraphs: Sequence[Words], box: Box) -> int:
        """How many of them, from the first, the box holds."""
        counts = range(1, len(paragraphs) + 1)
        return next(
            (n - 1 for n in counts if self.height_of(paragraphs[:n], box.width) > box.height), len(counts)
        )

    def paragraph(self, words: Words, *, spaced: bool = False) -> str:
        size = "" if words.size is None else f' sz="{self.hundredths(words.size)}"'
        look = (
            f'lang="{LANGUAGE_TAGS[self.language.code]}"{size}'
            + ' b="1"' * words.bold
            + ' i="1"' * words.italic
        )
        shade = fill(words.colour) if words.colour else ""
        runs = "<a:br/>".join(
            f"<a:r><a:rPr {look}>{shade}</a:rPr><a:t>{escape(line.replace(' ± ', _JOINED))}</a:t></a:r>"
            for line in words.text.split("\n")
        )
        layout = f' algn="{words.align}"' if words.align else ""
        marks = (
            f'<a:spcAft><a:spcPts val="{self.hundredths(_GAP_AFTER * words.size)}"/></a:spcAft>'
            if spaced and words.size
            else ""
        )
        if words.bullet and words.size:
            (indent,) = self.emu(_INDENT * words.size)
            layout += f' marL="{indent}" indent="-{indent}"'
            marks += '<a:buFont typeface="Arial"/><a:buChar char="•"/>'
        return f"<a:p><a:pPr{layout}>{marks}</a:pPr>{runs if words.text else ''}<a:endParaRPr {look}/></a:p>"

    def set_text(self, frame: Any, paragraphs: Sequence[Words], *, spaced: bool = False) -> None:
        body = frame._txBody
        body.clear_content()
        body.extend(element("a:txBody", "".join(self.paragraph(each, spaced=spaced) for each in paragraphs)))

    def add_text(self, paragraphs: Sequence[Words], box: Box, shapes: Any = None) -> None:
        if not paragraphs:
            return
        frame = (self.native.shapes if shapes is None else shapes).add_textbox(*self.emu(*box)).text_frame
        frame.word_wrap = True
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        self.set_text(frame, paragraphs, spaced=True)

    def add_panel(self, paragraphs: Sequence[Words], box: Box, colour: str = "accent1") -> None:
        """Text on a tint of this colour."""
        if not paragraphs:
            return
        self.add_text(paragraphs, box)
        shape = self.native.shapes[-1]
        frame, look = shape.text_frame, shape.element.spPr
        (margin,) = self.emu(PANEL_MARGIN)
        frame.margin_left = frame.margin_right = frame.margin_top = margin
        frame.auto_size = MSO_AUTO_SIZE.NONE
        look.replace(look.xpath("a:noFill")[0], element("p:spPr", fill(colour, _PANEL_OPACITY))[0])

    def add_ground(self, box: Box) -> None:
        """In the theme's own background, on which its text can be read."""
        ground = self.native.shapes.add_shape(MSO_SHAPE.RECTANGLE, *self.emu(*box)).element
        ground.remove(ground.xpath("p:style")[0])
        ground.spPr.extend(element("p:spPr", fill("bg1", 0.94)))

    def add_rule(self, box: Box) -> None:
        ends = self.emu(box.left, box.top, box.left + box.width, box.bottom)
        rule = self.native.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *ends).element
        rule.remove(rule.xpath("p:style")[0])
        rule.spPr.append(element("a:ln", fill("tx1", 0.18), 'w="9525"'))

    def set_title(self, text: str, largest: int, smallest: int) -> Box:
        """In the largest size that fits. Where not even the smallest does, the title's box grows."""
        title = self.native.shapes.title
        box, capitals = self.box_of(title), _in_capitals(self.native.slide_layout)
        measured = Words(text.upper() if capitals else text, bold=True)

        def height(size: int) -> float:
            return self.height_of([replace(measured, size=size)], box.width - 14) - _GAP_AFTER * size + 7

        size = next((size for size in range(largest, smallest, -1) if height(size) <= box.height), smallest)
        if height(size) > box.height:
            box = box._replace(height=min(height(size), HEIGHT / 3))
            self.move(title, box)
        self.set_text(title.text_frame, [Words(text, size)])
        return box

    def add_logo(self, logo: Logo, box: Box, *, right: bool = False) -> None:
        width, height = logo.fitted(box.width, box.height)
        place = Box(
            box.left + right * (box.width - width), box.top + (box.height - height) / 2, width, height
        )
        picture = self.native.shapes.add_picture(BytesIO(logo.png), *self.emu(*place))
        describe(picture, self.language(LOGO), self.language(LOGO))

    def add_footer(self, text: str, number: int) -> None:
        """Wherever the layout has a place for them."""
        for model in self.native.slide_layout.placeholders:
            kind, box = model.placeholder_format.type, self.box_of(model)
            if kind not in (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER):
                continue
            self.native.shapes.clone_placeholder(model)
            frame = self.native.shapes[-1].text_frame
            if kind == PP_PLACEHOLDER.FOOTER:
                most = max(int(box.width / 6.2 / self.widening), 2)
                self.set_text(frame, [Words(text if len(text) <= most else text[: most - 1] + "…", 10)])
            else:
                field = 'id="{C1FF6DA9-008F-8B48-92A6-B652298478BF}" type="slidenum"'
                frame._txBody.p_lst[0].append(element("a:fld", f"<a:t>{number}</a:t>", field))

    def finish(self) -> None:
        for shape in list(self.native.placeholders):
            if not shape.element.xpath(".//a:t"):
                shape.element.getparent().remove(shape.element)
        notes = [Words(text) for text in self.notes if text]
        if notes and (frame := self.native.notes_slide.notes_text_frame) is not None:
            self.set_text(frame, notes)


def describe(shape: Any, name: str, description: str) -> None:
    """For a reader who cannot see it."""
    shape.name = name
    shape.element.xpath(".//p:cNvPr")[0].set("descr", description)


def _in_capitals(layout: Any) -> bool:
    own = layout.element.xpath(".//p:sp[.//p:ph[@type='title' or @type='ctrTitle']]//a:defRPr/@cap")
    return [*own, *layout.slide_master.element.xpath(".//p:titleStyle//a:defRPr/@cap"), ""][0] == "all"
