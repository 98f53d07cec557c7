"""When two texts are one label."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from algorithms.arrays import Ints
from algorithms.progress import SILENT, Progress
from sheets.cell_text import without_marks
from sheets.cells import chunks
from sheets.table import Labels, name_key

_SAME_LETTERS = str.maketrans("–—‑−ё’", "----е'", "\u200b\ufeff\u00ad")
_VARIANT = re.compile(f"[{''.join(map(chr, _SAME_LETTERS))}]")
_LOOKALIKES = str.maketrans("abcehkmoptxy", "авсенкмортху")
_CYRILLIC = re.compile("[а-я]")
_SHORT_FORMS = (
    (re.compile(r"^(?:г\.|г |город )"), ""),
    (re.compile(r"\bобл\b\.?"), "область"),
    (re.compile(r"\bресп\b\.?"), "республика"),
    (re.compile(r"\b(?:автономн(?:ый округ|ая область)|авт\. ?(?:округ|область))"), "ао"),
)


def label_key(text: str) -> str:
    key = name_key(text)
    return key.translate(_SAME_LETTERS) if not key.isascii() and _VARIANT.search(key) else key


def unit_key(text: str) -> str:
    """Looser, for the units of a panel, whose names drift from one sheet or year to the next."""
    text = without_marks(" ".join(text.casefold().split()))
    if _CYRILLIC.search(text):
        text = text.translate(_LOOKALIKES)
        for pattern, full in _SHORT_FORMS:
            text = pattern.sub(full, text)
    return label_key(text)


def merged_labels(
    codes: Ints, texts: Sequence[str], key: Callable[[str], str] = label_key, progress: Progress = SILENT
) -> Labels:
    """Texts with one key become one label, spelled as most rows spell it. An empty text is missing."""
    counts = np.bincount(codes, minlength=len(texts)).tolist()
    groups: dict[str, int] = {}
    names: list[str] = []
    best: list[int] = []
    group_of = []
    for part in chunks(len(texts), progress):
        for text, count in zip(texts[part], counts[part], strict=True):
            found = key(text)
            group = groups.setdefault(found, len(names)) if found else -1
            group_of.append(group)
            if group == len(names):
                names.append(text)
                best.append(count)
            elif group >= 0 and count > best[group]:
                names[group], best[group] = text, count
    tidy = tuple(" ".join(name.split()) for name in names)
    return Labels(np.array(group_of, np.int64)[codes], tidy)
