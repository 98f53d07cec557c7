"""Guesses the columns that label a row: the person's ID, name and contacts, faculty or year, and sex."""

import re
from dataclasses import replace

from analyses.people.columns import is_personal, person_column, personal_share
from analyses.people.guess import id_and_name, names_identify
from analyses.people.lists import contact_columns
from analyses.screen.ordinal_scales import answer_key, stock_ranks
from analyses.screen.prepare import vocabulary as words
from analyses.screen.prepare.answers import known_order
from analyses.screen.prepare.proposal import is_sensitive
from analyses.screen.prepare.vocabulary import is_called, spelt_as_in
from analyses.screen.settings import Settings, columns_used
from tables.keys import distinct
from tables.name_keys import header_words
from tables.table import Column, Table

_MOST_FACULTIES, _LONGEST_NAME = 60, 4
_CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d])\S{3,}")


def with_labels(table: Table, settings: Settings) -> Settings:
    used = {spelt_as_in(table, row.column) for row in settings.scheme or () if row.role != "ignore"}
    used |= set(settings.outcomes or ())
    free = [column for column in table.columns if column.name not in used]
    person, name = settings.id, settings.name
    proven = id_and_name(replace(table, columns=tuple(free))) if None in (person, name) else ("", "")
    if person is None:
        # Values cannot tell one person's several waves from a class, or a row's number from an ID.
        person = _join_key(table, free) or proven[0] or _first_varied(free, words.ID)
        person = person or _first_varied(free, words.PERSON, numbered=True)
    if name is None:
        texts = [column for column in free if column.kind == "text"]
        name = _first_varied(texts, words.NAME) or proven[1] or _first_varied(texts, words.PERSON) or person
    if settings.id is None and person and name and _is_shared(table.column(person), table.column(name)):
        person = ""
    # A column that only its header calls a name may as well name hospitals or tutors.
    if settings.id is None and name and (settings.name or personal_share(table.column(name)) > 0.5):
        person = id_or_name(table, person or "", name)
    by = settings.by
    if by is None:
        by = tuple(column.name for column in free if _is_faculty(column))[:3]
    carry, compare = settings.carry, settings.compare
    if carry is None:
        carry = contact_columns(table, {*used, name, person})
    if compare is None:
        compare = tuple(column.name for column in table.columns if _is_sex(column))[:1]
    return replace(
        settings,
        name=name and table.column(name).name,
        id=person and table.column(person).name,
        by=tuple(table.column(column).name for column in by),
        carry=tuple(table.column(column).name for column in carry),
        compare=tuple(table.column(column).name for column in compare),
        rules=tuple(
            replace(rule, column=rule.column and spelt_as_in(table, rule.column))
            for rule in settings.rules or ()
        ),
    )


def unsent_columns(table: Table, settings: Settings) -> tuple[str, ...]:
    """The carried columns that may hold answers or results: all but those that prove to be labels."""
    asked = set(columns_used(replace(settings, name="", id="", by=(), carry=(), compare=())))
    labels = (*contact_columns(table, ()), settings.id, *(settings.by or ()))
    return tuple(
        name
        for name in settings.carry or ()
        if name in asked or not (name in labels or _is_label(table.column(name)))
    )


def _is_label(column: Column) -> bool:
    """Whether it holds contacts, people's names or groups' codes, by both its header and its values."""
    texts = column.labels.names
    if column.kind != "text" or not texts or stock_ranks(texts) or is_sensitive(column):
        return False
    if all(map(is_personal, texts)):
        return True
    if is_called(words.CONTACT, column.name) or is_called(words.ADDRESS, column.name):
        return 2 * sum(bool(re.search(r"[\d@]", text)) for text in texts) > len(texts)
    if any(is_called(pattern, column.name) for pattern in (words.NAME, words.ID)):
        return all(_is_name(text) or _CODE.fullmatch(text) for text in texts)
    # One word, such as "High" under "Risk group", is no tutor's name.
    return is_called(words.SHARED_LABEL, column.name) and all(
        (_is_name(text) and " " in text) or _CODE.fullmatch(text) for text in texts
    )


def _is_name(text: str) -> bool:
    parts = text.split()
    return len(parts) <= _LONGEST_NAME and parts[0][0].isupper() and parts[-1][0].isupper()


def id_or_name(table: Table, id_column: str, name_column: str) -> str:
    """The names in place of the ID, where they prove to repeat people and the ID does not."""
    names = person_column(table, name_column) if name_column and name_column != id_column else None
    if names is None:
        return id_column
    if id_column and (names.nearly_unique or len(table.column(id_column).labels.names) < names.rows):
        return id_column
    return names.name if names_identify(table, names) else id_column


def _join_key(table: Table, columns: list[Column]) -> str:
    """What matched the forms to the measurements names people, whatever else numbers the forms."""
    steps = (dict(notice.text.values) for notice in table.notices if notice.code == "step")
    keys = [step["keys"] for step in steps if {"keys", "second"} <= step.keys()]
    used = (column for column in columns if (column.name,) in keys)
    # A few values in many rows are faculties or groups, looked up in a list.
    return next((column.name for column in used if 3 * len(distinct(column)[1]) > len(table)), "")


def _first_varied(columns: list[Column], pattern: re.Pattern[str], *, numbered: bool = False) -> str:
    """The first column so named whose values mostly differ. `numbered` ones must hold digits, as codes do."""
    for column in columns:
        shared = is_called(words.FACULTY, column.name) or is_called(words.SHARED_LABEL, column.name)
        if is_called(pattern, column.name) and not shared:
            values = column.labels.names
            coded = all(re.search(r"\d", value) and "." not in value for value in values[:50])
            least = len(column.numbers) / (2 if numbered else 10)
            if len(values) > max(least, 12) and (coded or not numbered):
                return column.name
    return ""


def _is_shared(codes: Column, names: Column) -> bool:
    """Whether a code usually stands beside several names, and so is no person's own."""
    return len(names.labels.names) > 2 * len(codes.labels.names)


def _is_sex(column: Column) -> bool:
    return (
        words.mentions(words.SEX, column.name)
        and not is_sensitive(column)
        and 2 <= len(column.labels.names) <= 6
    )


def _is_faculty(column: Column) -> bool:
    # A form asks it in a sentence, "Which school are you in?", and its answers are no scale.
    longest = 6 if column.kind == "text" and len(column.labels.names) > 2 and not known_order(column) else 3
    named = len(header_words(column.name).split()) <= longest and words.mentions(words.FACULTY, column.name)
    # "AlcoholYear" counts drinks and "EarlyClass" lessons, but "Year of study" is a year, and never 0.
    counts = column.kind == "number" and (len(column.labels.names) > 11 or (column.numbers == 0).any())
    if not named or is_sensitive(column) or counts:
        return False
    about_habits = any(words.mentions(theme, column.name) for _, theme in words.THEMES[:6])
    yes_or_no = any(answer_key(answer) in ("yes", "да") for answer in column.labels.names[:3])
    return not about_habits and not yes_or_no and 2 <= len(column.labels.names) <= _MOST_FACULTIES
