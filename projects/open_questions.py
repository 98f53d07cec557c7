"""What was assumed where a question about the data was left open, in words for a document's reader."""

from collections.abc import Iterator, Sequence
from typing import Any

from messages import Message, Notice, msg, plural

QUESTION_CODES = ("open_question", "unanswered_question")


def assumptions(notices: Sequence[Notice], *, quoting: bool) -> Iterator[Message]:
    """A workbook keeps only a question's text, so its kind is told by the names of that text's values."""
    kinds: dict[str, list[dict[str, Any]]] = {}
    for text in dict.fromkeys(_question(each) for each in notices if each.code in QUESTION_CODES):
        values = dict(text.values)
        kind = next((name for name in ("pairs", "words", "keys", "file") if name in values), "")
        kinds.setdefault(kind, []).append(values)
    for kind, found in kinds.items():
        if kind == "pairs":
            yield from (_names_kept_apart(each, quoting) for each in found)
        elif kind == "words":
            yield msg("An absence from an assessment counts as no grade, and not as a failure.")
        elif kind == "keys":
            yield msg("Some people have several rows in the source data, and these rows were not merged.")
        elif kind == "file":
            yield _columns_kept_apart(tuple(dict.fromkeys(each["name"] for each in found)), quoting)
        else:
            yield msg(
                "A question about how the data should be combined was left open, and may affect the results."
            )


def _question(notice: Notice) -> Message:
    inner = dict(notice.text.values).get("question")
    return inner if isinstance(inner, Message) else notice.text


def _names_kept_apart(values: dict[str, Any], quoting: bool) -> Message:
    if not quoting:
        return plural(
            "{count:,} pair of names may be two spellings of one name, but was not merged.",
            "{count:,} pairs of names may each be two spellings of one name, but were not merged.",
            count=values["count"],
        )
    return msg(
        "These names may be spellings of the same name, but are counted separately: {pairs}.",
        pairs=values["pairs"],
    )


def _columns_kept_apart(names: tuple[str, ...], quoting: bool) -> Message:
    if not quoting:
        return msg("Some source files lack certain columns, or hold them under other names.")
    return msg(
        "Some source files lack these columns, or hold them under other names: {names}.",
        names=names,
    )
