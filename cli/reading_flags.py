"""The flags that correct how a file is read."""

import argparse
from dataclasses import replace
from typing import Any

from cli.flags import choice, flag_of, number
from cli.parser import Parser, wrong_call
from messages import msg
from sheets.choices import DECIMAL_MARKS, ENCODINGS, SEPARATORS, ReadingChoices

_SPELLINGS = {
    "decimal_mark": {mark: mark for mark in DECIMAL_MARKS},
    "separator": {"tab" if mark == "\t" else mark: mark for mark in SEPARATORS},
    "encoding": {name: name for name in ENCODINGS},
}


def add_reading_flags(parser: Parser) -> None:
    parser.begin(msg("Reading the file"))
    add = parser.add_argument
    add("--sheet", metavar="NAME", action="append", help=msg("The sheet to read. Repeat it for several."))
    add("--all-sheets", action="store_true", help=msg("Read every sheet that holds a table."))
    add("--header-row", metavar="N", help=msg("The row where the header starts, counted from 1."))
    add("--header-height", metavar="N", help=msg("How many rows the header takes; 0 if there is none."))
    add("--last-row", metavar="N", help=msg("The last row of data."))
    add("--keep-totals", action="store_true", help=msg("Treat total rows as data."))
    add("--decimal-mark", metavar=".|,", help=msg("The mark before a number’s fraction."))
    add("--separator", metavar=",|;|tab", help=msg("The mark between the cells of a CSV file."))
    add("--encoding", metavar="|".join(ENCODINGS), help=msg("The encoding of a CSV file."))


def with_reading_flags(choices: ReadingChoices, arguments: argparse.Namespace) -> ReadingChoices:
    given: dict[str, Any] = {name: True for name in ("all_sheets", "keep_totals") if getattr(arguments, name)}
    if sheets := arguments.sheet:
        given |= {"sheet": sheets[0], "sheets": tuple(sheets) if len(sheets) > 1 else ()}
        given["all_sheets"] = arguments.all_sheets
    for name, least in (("header_row", 1), ("header_height", 0), ("last_row", 1)):
        if (typed := getattr(arguments, name)) is not None:
            given[name] = number(flag_of(name), typed, whole=True)
            if given[name] < least:
                raise wrong_call(msg("{flag} must be at least {least}.", flag=flag_of(name), least=least))
    for name, known in _SPELLINGS.items():
        if (typed := getattr(arguments, name)) is not None:
            given[name] = choice(flag_of(name), typed, known)
    return replace(choices, **given)
