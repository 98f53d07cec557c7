"""Turns bytes into text."""

import re
from typing import NamedTuple

from messages import Language, Problem, msg

_NOT_ASCII = re.compile(r"[^\x00-\x7f\xa0]{1,30}")
# The library's names, and those among the reading choices.
_UNICODE = {
    **dict.fromkeys(("ascii", "utf-8", "utf-8-sig"), "utf_8"),
    **dict.fromkeys(("utf-16", "utf-16-le", "utf-16-be"), "utf_16"),
}


class Decoded(NamedTuple):
    text: str
    encoding: str
    # A word that shows whether a doubtful guess of the encoding was right.
    telling_word: str


def code_pages(language: Language | None) -> tuple[str, ...]:
    """The old code pages that are guessed. Russian Excel, too, assumes Windows-1251."""
    return ("cp1251",) if language and language.code == "ru" else ("cp1251", "cp1252")


def decode(data: bytes, encoding: str | None, language: Language | None) -> Decoded:
    name = encoding or _detected(data, language)
    try:
        text = data.decode(name)
    except (LookupError, UnicodeError) as error:
        message = msg(
            "The file is not text in UTF-8, UTF-16, Windows-1251 or Windows-1252, or not in the encoding "
            "that was chosen. Open it in Excel and save it as a workbook (.xlsx)."
        )
        raise Problem("unknown_encoding", message) from error
    # A few Russian words in a Latin table are often taken for Western ones, so the user is shown a sample.
    word = telling_word(text) if encoding is None and name == "cp1252" else ""
    return Decoded(text.removeprefix("\ufeff"), _UNICODE.get(name, name), word)


def _detected(data: bytes, language: Language | None) -> str:
    """Whatever is valid UTF-8 is UTF-8. "" if no encoding fits."""
    from chardet import detect

    known = [*_UNICODE, *code_pages(language)]
    found = detect(
        data, max_bytes=len(data), include_encodings=known, no_match_encoding=None, compat_names=False
    )
    return found["encoding"] or ""


def telling_word(text: str) -> str:
    return max(_NOT_ASCII.findall(text)[:1000], key=len, default="")
