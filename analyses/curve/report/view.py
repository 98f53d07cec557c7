"""A model with the question's defaults resolved: which curves, which score, which pass mark."""

import math
from functools import cached_property

import numpy as np

from analyses.curve.model import Cohort, Model
from analyses.curve.report.group_curve import GroupCurve
from analyses.curve.settings import Question
from messages import Message, Notice, msg
from reports.report import Domain, Range
from tables.name_keys import name_key

_MOST_COLOURED = 6
# A smaller share of the differences explained is next to none.
LEAST_SHARE = 0.005
# In standard errors.
_SURE_LINK = 3


class View:
    def __init__(self, model: Model, question: Question) -> None:
        self.model, self.question, self.grid = model, question, model.grid
        self.notices: list[Notice] = []
        self.levels: list[GroupCurve] = []
        for index, block in enumerate(model.blocks):
            # A cell for new students of a partly known group has a forecast and nothing else.
            is_new = np.array(["" in names for names in model.cells], dtype=bool) & (
                block.cohort.students[:-1] > 0
            )
            for cell in np.flatnonzero((block.counts > 0) | is_new).tolist():
                values, last = model.cells[cell], (block.name,) if len(model.blocks) > 1 else ()
                explained = tuple(
                    f"{factor} {value}" if value.replace(".", "").isdigit() else value
                    for factor, value in zip(model.factors, values, strict=True)
                    if value
                )
                names = " / ".join((*filter(None, values), *last)), " / ".join((*explained, *last))
                group = " / ".join(explained) or msg("All students")
                self.levels.append(GroupCurve(len(self.levels), index, block, cell, *names, group))
        self.focus = self._find(question.focus)
        versus = self._find(question.versus)
        self.pair_is_chosen = versus is not None
        # The largest groups, and never the most different, which would always seem to differ.
        asked = name_key(question.block or "")
        by_size = sorted(
            self.levels,
            key=lambda level: (
                name_key(level.block.name) != asked,
                level.block_index,
                -level.block.counts[level.cell],
            ),
        )
        self.first = self.focus or next((level for level in by_size if level is not versus), None)
        others = [level for level in by_size if level is not self.first]
        alike = [level for level in others if self.first and level.block is self.first.block]
        self.second = versus if versus in others else next(iter(alike + others), None)
        self.block = self.first.block if self.first else model.blocks[0]
        self.block_index = model.blocks.index(self.block)
        self.shown = [level for level in self.levels if level.block is self.block]
        self.score = self._score(question.score)
        self.mark, self.yes_no = question.pass_mark, self.block.forecast.yes_no
        self.has_risk = self.yes_no or self.mark is not None
        self.all_yes_no = all(block.forecast.yes_no for block in model.blocks)
        latent = self.block.latent
        self.overall_cutoff = latent.overall_cutoff if latent else None
        # Whether the curves are against true preparation, and not the score as observed.
        self.is_corrected = model.method != "lowess" and self.overall_cutoff is None
        spread = self.block.forecast.bounds[1] - self.block.forecast.bounds[0]
        self.digits, self.gap_digits = _digits(spread), _digits(spread / 3)
        self.slider_step = _step(self.grid.tolist())

    def rounded(self, result: float) -> float:
        """To as many digits as suit the outcome's scale."""
        return round(float(result), self.digits)

    def rounded_gap(self, gap: float) -> float:
        return round(float(gap), self.gap_digits) + 0.0

    def rounded_score(self, score: float) -> float:
        return round(float(score), -round(math.log10(self.slider_step)))

    def result(self, mean: float) -> Message | float:
        return msg("{share:.0%}", share=float(mean)) if self.yes_no else self.rounded_gap(mean)

    def size(self, gap: float) -> Message | float:
        """A difference between results, without its sign."""
        if self.yes_no:
            return msg("{points:.1f} pp", points=100 * abs(float(gap)))
        return self.rounded_gap(abs(gap))

    def signed(self, gap: float) -> Message:
        if self.yes_no:
            return msg("{points:+.1f} pp", points=100 * float(gap))
        return msg("{gap:+.{digits}f}", gap=self.rounded_gap(gap), digits=max(self.gap_digits, 0))

    @property
    def students(self) -> int:
        """In the level in focus, or else in all."""
        if self.focus:
            return self.focus.students
        return self.model.distinct_students or int(self.block.cohort.students.sum())

    @property
    def entrants(self) -> Cohort | None:
        """The new students, where the result has any to count."""
        cohort = self.block.cohort if self.model.applied else self.block.entrants
        return cohort if cohort is not None and cohort.students.any() else None

    @property
    def score_tells_nothing(self) -> bool:
        """Neither over all students nor within the groups."""
        found = self.block.explained
        if found is None or abs(self.block.link_strength) >= _SURE_LINK:
            return False
        return all(share.value < LEAST_SHARE for share in (found.by_input, found.with_heap) if share)

    @property
    def result_format(self) -> str:
        if self.all_yes_no:
            return ".1%"
        return f".{self.gap_digits}f" if 0 <= self.gap_digits <= 7 else ""

    @property
    def gap_format(self) -> str:
        return self.result_format and f"+{self.result_format}"

    @property
    def gap_axis_format(self) -> str:
        return "+.0%" if self.yes_no else self.result_format

    @property
    def score_format(self) -> str:
        return f".{max(-round(math.log10(self.slider_step)), 0)}f"

    @cached_property
    def score_step(self) -> float:
        """The power of ten that slopes are quoted for."""
        return float(10.0 ** round(math.log10(self.grid[-1] - self.grid[0]) - 1.1))

    @cached_property
    def coloured(self) -> list[GroupCurve]:
        """The levels that get a colour and a legend entry of their own."""
        if len(self.levels) <= _MOST_COLOURED:
            return self.levels
        if len(self.shown) <= _MOST_COLOURED:
            return [*self.shown, *([self.second] if self.second and self.second not in self.shown else [])]
        return [level for level in (self.first, self.second) if level]

    @cached_property
    def one_scale(self) -> bool:
        """Whether the outcome columns look like marks on the same scale."""
        tops = [abs(block.forecast.bounds[1]) for block in self.model.blocks]
        return max(tops) <= 1.6 * min(tops)

    def domains(self) -> dict[str, Domain]:
        grid, marks = self.grid.tolist(), self.block.forecast.scatter.marks.tolist()
        domains: dict[str, Domain] = {
            "score": Range(grid[0], grid[-1], grid[self.model.typical[1]], _step(grid)),
            "pass_mark": Range(marks[0], marks[-2], marks[0], _step(marks)),
        }
        if self.yes_no and self.mark is None:
            del domains["pass_mark"]
        if len(self.levels) > 1:
            domains["focus"] = domains["versus"] = tuple(level.name for level in self.levels)
        if len(self.model.blocks) > 1 and self.focus is None:
            domains["block"] = tuple(block.name for block in self.model.blocks)
        return domains

    def _find(self, name: str | None) -> GroupCurve | None:
        if not name:
            return None
        found = next(
            (level for level in self.levels if name_key(name) in map(name_key, (level.id, level.name))), None
        )
        if found is None:
            self.notices.append(
                Notice("no_such_group", msg("There is no curve for “{name}”.", name=name), "warning")
            )
        return found

    def _score(self, asked: float | None) -> float:
        if asked is None:
            own = self.focus.points if self.focus else None
            middle = self.model.typical[1]
            return float(
                self.grid[middle if own is None or not len(own) else np.clip(middle, own[0], own[-1])]
            )
        score = float(np.clip(asked, self.grid[0], self.grid[-1]))
        if score != asked:
            text = msg(
                "The data do not reach a score of {asked}, so answers are for {used}.",
                asked=asked,
                used=score,
            )
            self.notices.append(Notice("score_out_of_range", text, "warning"))
        return score


def _digits(spread: float) -> int:
    return 2 - math.floor(math.log10(spread / 0.6))


def _step(grid: list[float]) -> float:
    """The power of ten at or below the grid's step, so that a slider can stop on any round number."""
    return float(10.0 ** math.floor(math.log10(grid[1] - grid[0]) + 1e-6))
