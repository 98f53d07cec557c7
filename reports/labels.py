"""Wraps long names, and shortens them so that the words that tell them apart remain."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

# The width of a text, in any unit.
Measure = Callable[[str], float]
_WORD = re.compile(r"(?:\S|\u00a0)+")
_THOUSANDS = re.compile(r"(?<=\d) (?=000\b)")
_CUT = "…"
# In letters. Statistical offices write whole titles in capitals.
_WIDER_CAPITAL = 0.2
# No label has room for more.
_MOST_LETTERS = 600


def wrapped(text: str, width: float, measure: Measure) -> list[str]:
    """A word is broken only if it is longer than a line."""
    lines: list[str] = []
    space, used = measure(" "), 0.0
    for word in _WORD.findall(text[:_MOST_LETTERS]):
        if lines and used + space + measure(word) <= width:
            lines[-1] += " " + word
            used += space + measure(word)
            continue
        while len(word) > 1 and measure(word) > width:
            kept = max(1, min(int(len(word) * width / measure(word)) - 1, len(word) - 2))
            hyphen = word.rfind("-", 1, kept + 1)
            lines.append(word[: hyphen if hyphen > 0 else kept] + "-")
            word = word[hyphen + 1 if hyphen > 0 else kept :]
        lines.append(word)
        used = measure(word)
    return lines


class Labels:
    """The names of one axis or legend."""

    def __init__(self, names: Sequence[str], measure: Measure = len) -> None:
        self._words = [tuple(_WORD.findall(_THOUSANDS.sub("\u00a0", name[:_MOST_LETTERS]))) for name in names]
        self._measure = measure
        self._forks = _forks(frozenset(self._words))
        self._fitted: dict[tuple[int, float, int], list[str]] = {}

    def lines(self, index: int, width: float, most: int) -> list[str]:
        key = index, width, most
        if key not in self._fitted:
            self._fitted[key] = self._fit(index, width, most)
        return self._fitted[key]

    def distinct(self, indexes: Sequence[int], width: float, most: int) -> list[list[str]]:
        """Labels that are shown together. Any that there is no room to tell apart are numbered."""
        labels = [self.lines(index, width, most) for index in indexes]
        pairs = {(tuple(label), self._words[index]) for label, index in zip(labels, indexes, strict=True)}
        meanings = Counter(label for label, _ in pairs)
        return [
            _cut(f"{index + 1}. {' '.join(label)}", width, most, self._measure)
            if meanings[tuple(label)] > 1
            else label
            for label, index in zip(labels, indexes, strict=True)
        ]

    def _fit(self, index: int, width: float, most: int) -> list[str]:
        words, measure = self._words[index], self._measure
        whole = wrapped(" ".join(words), width, measure)
        if len(whole) <= most:
            return whole
        forks = self._forks[words]
        kept = {0, *forks}
        best = wrapped(_joined(words, kept), width, measure)
        if len(best) > most:
            return _squeezed(words, kept, width, most, measure)
        # The first words and those after each fork are added in turn, while there is room.
        ends = sorted(kept)
        while ends:
            after = ends.pop(0) + 1
            if after < len(words) and after not in kept:
                lines = wrapped(_joined(words, kept | {after}), width, measure)
                if len(lines) <= most:
                    best, kept = lines, kept | {after}
                    ends.append(after)
        return best


def shortened(names: Sequence[str], letters: int, lines: int = 1) -> list[str]:
    """For a program that sets the text itself: each name within so many lines of so many letters."""
    labels = Labels(names, lambda text: len(text) + _WIDER_CAPITAL * sum(map(str.isupper, text)))
    return ["\n".join(label) for label in labels.distinct(range(len(names)), letters, lines)]


@lru_cache(16)
def _forks(names: frozenset[tuple[str, ...]]) -> dict[tuple[str, ...], list[int]]:
    """For each name, the positions of the words at which it parts from others that began alike."""
    sharing = Counter(words[:end] for words in names for end in range(len(words) + 1))
    return {
        words: [at for at in range(len(words)) if sharing[words[: at + 1]] < sharing[words[:at]]]
        for words in names
    }


def _joined(words: tuple[str, ...], kept: set[int]) -> str:
    return " ".join(
        words[at] if at + 1 in kept or at + 1 == len(words) else words[at].rstrip(",;:.") + _CUT
        for at in sorted(kept)
    )


def _squeezed(words: tuple[str, ...], kept: set[int], width: float, most: int, measure: Measure) -> list[str]:
    """The words that must stay do not fit whole, so all but the last are abbreviated."""
    last = max(kept)
    for letters in (8, 6, 4, 2):
        short = tuple(
            word[:letters] + "." if at != last and len(word) > letters + 1 else word
            for at, word in enumerate(words)
        )
        if len(lines := wrapped(_joined(short, kept), width, measure)) <= most:
            return lines
    return _cut(_joined(short, kept), width, most, measure)


def _cut(text: str, width: float, most: int, measure: Measure) -> list[str]:
    lines = wrapped(text, width, measure)
    if len(lines) <= most:
        return lines
    last = " ".join(lines[most - 1 : most + 1])
    while len(last) > 1 and measure(last + _CUT) > width:
        last = last[:-1]
    return [*lines[: most - 1], last.rstrip(" -" + _CUT) + _CUT]
