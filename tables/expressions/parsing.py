"""Parses an expression into a tree of numbers, texts, columns and calls."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, TypeAlias

from messages import Message, Problem, msg
from tables.typed_numbers import matched_number

LONGEST = 2000
DEEPEST = 20
_MANY = 255
# The English name, the Russian name, and the fewest and most arguments. SUM and its like work along a row,
# so they refuse a single argument, which in Excel would mean the whole column.
_FUNCTIONS = (
    *(("IF", "ЕСЛИ", 2, 3), ("IFERROR", "ЕСЛИОШИБКА", 2, 2), ("ISBLANK", "ЕПУСТО", 1, 1)),
    *(("AND", "И", 2, _MANY), ("OR", "ИЛИ", 2, _MANY), ("NOT", "НЕ", 1, 1)),
    *(("SUM", "СУММ", 2, _MANY), ("AVERAGE", "СРЗНАЧ", 2, _MANY), ("MEDIAN", "МЕДИАНА", 2, _MANY)),
    *(("MIN", "МИН", 2, _MANY), ("MAX", "МАКС", 2, _MANY), ("COUNT", "СЧЕТ", 2, _MANY)),
    *(("ROUND", "ОКРУГЛ", 2, 2), ("ROUNDUP", "ОКРУГЛВВЕРХ", 2, 2), ("ROUNDDOWN", "ОКРУГЛВНИЗ", 2, 2)),
    *(("INT", "ЦЕЛОЕ", 1, 1), ("ABS", "ABS", 1, 1), ("MOD", "ОСТАТ", 2, 2), ("POWER", "СТЕПЕНЬ", 2, 2)),
    *(("SQRT", "КОРЕНЬ", 1, 1), ("EXP", "EXP", 1, 1), ("LN", "LN", 1, 1), ("LOG10", "LOG10", 1, 1)),
    *(("YEAR", "ГОД", 1, 1), ("LEFT", "ЛЕВСИМВ", 2, 2), ("RIGHT", "ПРАВСИМВ", 2, 2), ("LEN", "ДЛСТР", 1, 1)),
)
FUNCTION_NAMES = tuple((english, russian) for english, russian, _, _ in _FUNCTIONS)
_BY_NAME = {name: function for function in _FUNCTIONS for name in function[:2]}
_CONSTANTS = {"TRUE": 1.0, "ИСТИНА": 1.0, "FALSE": 0.0, "ЛОЖЬ": 0.0}
_SAME_OPERATOR = {"≥": ">=", "≤": "<=", "≠": "<>", "!=": "<>", "==": "=", "−": "-", "×": "*"}
_TEXT = r'"(?:[^"]|"")*"|“[^”]*”|«[^»]*»'
# Google Forms puts brackets inside its headers.
_COLUMN = r"\[(?:[^\[\]]|\[[^\[\]]*\])+\]"
# As in Excel, a sign binds more tightly than a power.
_GRAMMAR = rf"""
?start: "="? comparison
?comparison: joined (COMPARE joined)?
?joined: sum (AMPERSAND sum)*
?sum: product (SIGN product)*
?product: power (TIMES power)*
?power: signed (CARET signed)*
?signed: SIGN? atom PERCENT?
?atom: NUMBER | TEXT | COLUMN | NAME | call | "(" comparison ")"
call: NAME "(" comparison (_SEPARATOR comparison)* ")"
COMPARE: /<=|>=|<>|!=|==|[<>=≥≤≠]/
AMPERSAND: "&"
SIGN: /[-+−]/
TIMES: /[*\/×]/
CARET: "^"
PERCENT: "%"
TEXT: /{_TEXT}/
COLUMN: /{_COLUMN}/
NAME: /[^\W\d]\w*/
%ignore /\s+/
"""
_DECIMAL_POINT = "_SEPARATOR: /[,;]/\nNUMBER: /([0-9]+(\\.[0-9]+)?|\\.[0-9]+)([eE][-+]?[0-9]+)?/"
_DECIMAL_COMMA = '_SEPARATOR: ";"\nNUMBER: /[0-9]+([.,][0-9]+)?([eE][-+]?[0-9]+)?/'


@dataclass(frozen=True)
class Reference:
    column: str


@dataclass(frozen=True)
class Call:
    function: str
    arguments: "tuple[Node, ...]"


@dataclass(frozen=True)
class Chain:
    """Operators of one rank, applied from the left. A long sum is thus a list, and not a deep tree."""

    first: "Node"
    rest: "tuple[tuple[str, Node], ...]"


Node: TypeAlias = float | str | Reference | Call | Chain


@lru_cache(maxsize=256)
def parse(expression: str) -> Node:
    """Raises a `Problem` that says what is wrong."""
    if len(expression) > LONGEST:
        raise refused(msg("An expression may have at most {most:,} characters.", most=LONGEST))
    bare = re.sub(f"{_TEXT}|{_COLUMN}", "_", expression)
    depth = 0
    for character in bare:
        depth += (character == "(") - (character == ")")
        if depth > DEEPEST:
            raise refused(msg("An expression may nest at most {most} pairs of brackets.", most=DEEPEST))
    if ";" in bare:
        return _parsed(expression, _DECIMAL_COMMA)
    try:
        return _parsed(expression, _DECIMAL_POINT)
    except Problem:
        if not re.search(r"\d,\d", bare):
            raise
        if found := re.search(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)", bare):
            text = msg("“{number}” can be read in two ways. Write it with no comma.", number=found[0])
            raise refused(text) from None
        return _parsed(expression, _DECIMAL_COMMA)


def columns_in(node: Node) -> tuple[str, ...]:
    return tuple(dict.fromkeys(leaf.column for leaf in _leaves(node) if isinstance(leaf, Reference)))


def constants_in(node: Node) -> tuple[float | str, ...]:
    return tuple(leaf for leaf in _leaves(node) if not isinstance(leaf, Reference))


def values_held(node: Node) -> int:
    """The most values of one row that stand side by side while the expression is worked out."""
    if isinstance(node, Call):
        return max(earlier + values_held(part) for earlier, part in enumerate(node.arguments))
    if isinstance(node, Chain):
        return max(values_held(node.first), *(1 + values_held(operand) for _, operand in node.rest))
    return 1


def _leaves(node: Node) -> list[float | str | Reference]:
    if not isinstance(node, Call | Chain):
        return [node]
    parts = node.arguments if isinstance(node, Call) else (node.first, *(operand for _, operand in node.rest))
    return [leaf for part in parts for leaf in _leaves(part)]


def refused(text: Message) -> Problem:
    return Problem("bad_expression", text)


@cache
def _parser(numbers: str) -> Any:
    from lark import Lark

    return Lark(_GRAMMAR + numbers, parser="lalr", maybe_placeholders=False)


def _parsed(expression: str, numbers: str) -> Node:
    from lark import UnexpectedInput

    try:
        return _node(_parser(numbers).parse(expression))
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise refused(
                msg("The expression is unfinished: a value or a closing bracket is missing.")
            ) from None
        start = error.pos_in_stream or 0
        text = msg(
            "The expression cannot be read from “{rest}” on. Put a column's name in [square brackets] and "
            "text in quotation marks.",
            rest=expression[start : start + 20],
        )
        raise refused(text) from None


def _node(tree: Any) -> Node:
    if isinstance(tree, str):
        return _leaf(getattr(tree, "type", ""), str(tree))
    parts = tree.children
    if tree.data == "call":
        return _call(str(parts[0]), tuple(map(_node, parts[1:])))
    if tree.data == "signed":
        kinds = [getattr(part, "type", "") for part in parts]
        factor = -1.0 if kinds[0] == "SIGN" and parts[0] != "+" else 1.0
        divisor = 100.0 if kinds[-1] == "PERCENT" else 1.0
        return Chain(_node(parts[kinds[0] == "SIGN"]), (("/", factor * divisor),))
    operators = (_SAME_OPERATOR.get(str(token), str(token)) for token in parts[1::2])
    return Chain(_node(parts[0]), tuple(zip(operators, map(_node, parts[2::2]), strict=True)))


def _leaf(kind: str, text: str) -> Node:
    if kind == "NUMBER":
        return matched_number(text)
    if kind == "TEXT":
        return text[1:-1].replace('""', '"')
    if kind == "COLUMN":
        return Reference(text[1:-1].strip())
    return _CONSTANTS.get(text.upper(), Reference(text))


def _call(name: str, arguments: tuple[Node, ...]) -> Call:
    function = _BY_NAME.get(name.upper().replace("Ё", "Е"))
    if function is None:
        names = ", ".join(pair[not name.isascii()] for pair in FUNCTION_NAMES)
        raise refused(msg("There is no function {name}. There are: {names}.", name=name, names=names))
    english, _, fewest, most = function
    if not fewest <= len(arguments) <= most:
        raise refused(
            msg(
                "{name} takes from {fewest} to {most} values of one row, and has {given}.",
                name=name,
                fewest=fewest,
                most=most,
                given=len(arguments),
            )
        )
    return Call(english, arguments)
