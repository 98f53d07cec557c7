"""Reduces a name to a key that all its spellings share."""

import re
import unicodedata
from functools import lru_cache

_SAME_LETTERS = {**dict.fromkeys("–—‑−", "-"), "ё": "е", "’": "'", **dict.fromkeys("\u200b\ufeff\u00ad", "")}
_VARIANT = re.compile(f"[{''.join(_SAME_LETTERS)}\u0300-\u036f]")
# How many names' readings are kept: each rule of the matcher reads them, in each year's list.
REMEMBERED = 16_384
_MARKS = re.compile(r"(?<=.)(?: ?(?:\*+|[†‡]|[⁰¹²³⁴-⁹⁽⁾]+\)?|\[\w{1,2}\]|\((?:\d|[a-zа-я])\)))+$")
_NUMBERED_MARKS = re.compile(r"(?<=[^\d(])\s*\d\)(?:[;,]? ?\d\))*$|(?<=\d)\d\)(?:[;,]? ?\d\))*$")
_LOOKALIKES = str.maketrans("авсенкмортху", "abcehkmoptxy")
# The breve of «й» makes another letter, unlike the accents of Latin letters and the dots of «ё».
_ACCENTS = re.compile("(?<!и)\u0306|[\u0300-\u0305\u0307-\u036f'`ʼ]")
_PUNCTUATION = r"\s\d!-/:-@\[-`{-~«»·№\u2010-\u205e"
# Signs tell "A+" from "A-", and "<5" from ">5".
_WORD = re.compile(rf"[^{_PUNCTUATION}]+|\d+|[+#%<>]|^-(?=\d)|(?<=\w)-$")
_CITY = re.compile(r"^(?:г\.|г |[Гг]ород )\s*(?=[^\W\d_]{2})")


def name_key(name: str) -> str:
    """Headers and labels are the same whatever their letter case, spacing, kind of dash, and е or ё."""
    return folded(name.replace(" ", "") if name.isprintable() else "".join(name.split()))


def single_spaced(text: str) -> str:
    # Of all kinds of space, only the usual one is printable.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def folded(text: str) -> str:
    """As `name_key`, with the spaces kept, for searching and sorting."""
    key = text.strip().casefold()
    if key.isascii() or not _VARIANT.search(key):
        return key
    # macOS may write «й» as two characters.
    return _same_letters(unicodedata.normalize("NFC", key))


def _same_letters(text: str) -> str:
    # Many times faster than `translate`, which looks up each letter that is not ASCII.
    for variant, usual in _SAME_LETTERS.items():
        text = text.replace(variant, usual)
    return text


def header_words(header: str) -> str:
    """Folded words with single spaces, to search for stems: "MentHlthBad_2" gives "ment hlth bad 2"."""
    spaced = re.sub(r"(?<=[a-zа-яё])(?=[A-ZА-ЯЁ])", " ", header)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", folded(spaced)))


def group_key(name: str) -> str:
    """For the names of groups, which may also differ in Unicode form or by a final full stop."""
    return name_key(unicodedata.normalize("NFKC", name)).rstrip(".")


def unit_key(name: str) -> str:
    """For the names of units, which also drift in punctuation, alphabet, footnote marks and «обл.»."""
    return joined_words(name_words(name)) or name_key(name)


def without_marks(text: str) -> str:
    """The text without footnote marks at its end: "12,5*", "Крым2)", "2020¹"."""
    if text.count(")") > text.count("("):
        text = _NUMBERED_MARKS.sub("", text).rstrip()
    return _MARKS.sub("", text) if not text[-1:].isascii() or text[-1:] in "*])" else text


def one_alphabet(text: str) -> str:
    """Lower-case text with Latin letters for the Russian ones that look like them."""
    return text.translate(_LOOKALIKES)


_SHORT_FORMS = {
    "область": r"обл(?: ть)?",
    "республика": r"респ",
    "ао": r"(?:автономн(?:ый|ая)|авт) (?:округ|окр|область|обл)",
    "фо": r"(?:федеральный|фед) (?:округ|окр)",
}
_SHORT_FORM = re.compile(one_alphabet(rf"\b(?:({')|('.join(_SHORT_FORMS.values())}))\b"))
_FULL_FORMS = [one_alphabet(word) for word in _SHORT_FORMS]


def name_words(name: str) -> list[str]:
    """A name's words and numbers, in one case and one alphabet."""
    return list(_words(name))


@lru_cache(REMEMBERED)
def _words(name: str) -> list[str]:
    text = without_marks(_CITY.sub("", " ".join(name.split()))).casefold().replace("&", " and ")
    if text.isascii():
        return _WORD.findall(text.replace("'", "").replace("`", ""))
    text = _ACCENTS.sub("", unicodedata.normalize("NFD", _same_letters(text)))
    text = " ".join(_WORD.findall(one_alphabet(unicodedata.normalize("NFC", text))))
    return _SHORT_FORM.sub(lambda found: _FULL_FORMS[(found.lastindex or 1) - 1], text).split()


def joined_words(words: list[str]) -> str:
    """Spaces count only beside numbers and initials: "1-12" is not "11-2", nor «Иванов А. И.» «Иванова И.»"""
    key, initials = "", False
    for word in words:
        initial = len(word) == 1 and word.isalpha()
        if initial and initials:
            key = f"{key[:-1]}{word} "
        else:
            key += f" {word} " if len(word) < 3 or word.isdigit() else word
        initials = initial
    return " ".join(key.split())
