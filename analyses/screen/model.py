"""What screening keeps. These field names are the saved format."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.progress import SILENT, Progress
from algorithms.screen.blend import Blend
from algorithms.screen.cascade import Cascade, Target
from algorithms.screen.explanation import Explanation, TrainingRange
from algorithms.screen.risk import Calibration
from algorithms.screen.validation import Accuracy
from analyses.people.lists import Carried
from analyses.screen.settings import Question
from analyses.screen.settings.derived import DerivedRow
from analyses.screen.settings.rules import RuleRow
from analyses.screen.settings.scheme import SchemeRow
from analyses.screen.totals import Totals
from messages import Notice, Text, msg


@dataclass(frozen=True, eq=False)
class Scorer:
    """All that it takes to score a questionnaire."""

    items: tuple[SchemeRow, ...]
    outcomes: tuple[SchemeRow, ...]
    derived: tuple[DerivedRow, ...]
    groups: tuple[str, ...]
    name_column: str
    id_column: str
    by_columns: tuple[str, ...]
    least_answered: float
    cascade: Cascade
    calibration: Calibration
    band_lines: Floats
    training_range: TrainingRange
    # By item: the share of training rows whose answer the scheme does not list.
    unlisted: Floats | None = None
    target: Target = "outcomes"
    # Whether the outcome is something that happens or does not, so that scores mean nothing to the user.
    yes_or_no: bool = False
    carry_columns: tuple[str, ...] = ()
    compare_columns: tuple[str, ...] = ()
    rules: tuple[RuleRow, ...] = ()
    # Carried columns that hold answers or measurements, and so stay off the faculties' sheets.
    unsent_columns: tuple[str, ...] = ()
    # None where the cascade predicts alone, and in a shared copy that has yet to take up `WithoutTrees`.
    blend: Blend | None = None

    def predict(self, answers: Floats, group_logs: Floats, progress: Progress = SILENT) -> Floats:
        scores = self.cascade.predict(group_logs)
        return scores if self.blend is None else self.blend.predict(answers, scores, progress)

    @property
    def group_labels(self) -> tuple[Text, ...]:
        return tuple(name or msg("Other answers") for name in self.groups)

    @property
    def has_norms(self) -> bool:
        """Whether the score means the same in any sample, so that Harrington's words apply to it."""
        return self.target == "outcomes" and all(row.has_norms for row in self.outcomes)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How the model did on people it had not seen. It holds nothing about any one of them."""

    persons: int
    tolerance: float
    # Of the model in use, and then of each model alone.
    accuracy: Accuracy
    cascade: Accuracy
    constant: Accuracy
    ridge: Accuracy
    # None until `refine` has run.
    forest: Accuracy | None
    correlation: float
    coverage: float
    # The area under the ROC curve.
    concordance: float
    predicts_score: bool
    predicts_risk: bool
    at_risk: int
    # Of those at risk, how many were among as many people of highest risk.
    found: int
    # None where the outcomes have thresholds of their own.
    risk_cut: float | None
    elasticities: Floats
    elasticity_margins: Floats
    # Mean predicted and measured scores of equal bins of rows, from the lowest predictions up.
    bin_predicted: Floats
    bin_measured: Floats
    # `risk_cut` in the outcome's own units, where there is one outcome, and it rises or falls.
    risk_limit: float | None = None
    # In such bins: the mean risk given, and the share that proved to be at risk.
    bin_risk: Floats | None = None
    bin_at_risk: Floats | None = None
    boosting: Accuracy | None = None
    # Of the cascade, the linear model, the forest and boosting. None where the cascade predicts alone.
    weights: Floats | None = None

    @property
    def baseline_r2(self) -> float:
        return max(one.r2 for one in (self.ridge, self.forest, self.boosting) if one is not None)


@dataclass(frozen=True, eq=False)
class Influence:
    """How much the questions matter."""

    # By item: the standard deviation of its effect on the score, as a share of the measured score's.
    costs: Floats
    # The weightiest items, from the first down, each with its worst and best usual answer.
    items: Ints
    worse: Floats
    better: Floats
    # What the worse answer adds, the others being equal: to the outcome if `own_units`, else to the risk.
    effects: Floats
    own_units: bool


@dataclass(frozen=True, eq=False)
class Shortening:
    """The accuracy of questionnaires of several `lengths`, of which the last is the whole one."""

    lengths: Ints
    r2: Floats
    areas: Floats
    # From the most useful down, and (folds, questions) the place from 1 that each fold gave them.
    questions: tuple[str, ...]
    fold_places: Ints


@dataclass(frozen=True, eq=False)
class WithoutTrees:
    """What a shared copy scores with, since trees remember the people that they learnt from."""

    blend: Blend
    calibration: Calibration
    band_lines: Floats
    evaluation: Evaluation
    influence: Influence | None


@dataclass(frozen=True, eq=False)
class Division:
    """A grouping column such as faculty. `codes[row]` indexes `names`, or is −1."""

    column: str
    codes: Ints
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Measured:
    """By row of the table; NaN where a row has no such value."""

    scores: Floats
    at_risk: Floats
    # From the model that never saw this person. A copy of another's row is not tested, and has only the risk.
    unseen_predicted: Floats
    unseen_risk: Floats
    # (rows, outcomes), in their own units.
    values: Floats | None = None
    # The cascade's own out-of-fold predictions, kept only until `refine` has used them.
    unseen_cascade: Floats | None = None

    @property
    def copies(self) -> Bools:
        return np.isnan(self.unseen_predicted) & ~np.isnan(self.unseen_risk)


@dataclass(frozen=True, eq=False)
class People:
    """By row of the table. Rows that are not scored have NaN for numbers."""

    names: tuple[str, ...]
    # Rows of one person share a number.
    persons: Ints
    divisions: tuple[Division, ...]
    answered: Floats
    predicted: Floats
    unusual: Bools
    group_scores: Floats
    explanation: Explanation
    # The answers given to `explanation.items`.
    reason_values: Floats
    measured: Measured | None
    # Those that quote a cell.
    notices: tuple[Notice, ...]
    # The address, column and text of each cell that could not be read, and counts as skipped.
    unread: tuple[tuple[str, str, str], ...] = ()
    # The ID, if it is not the name, and then the user's columns for the list.
    carried: tuple[Carried, ...] = ()
    compared: tuple[Division, ...] = ()
    # The first always-invite rule that the row meets, or −1.
    rule: Ints | None = None
    # The answers that meet a rule, from the most pressing down.
    rule_answers: Division | None = None
    # The rows of earlier files, if there are any, and whether dates prove that those are of earlier years.
    earlier: Bools | None = None
    dated: bool = False

    def as_asked(self, question: Question) -> "People":
        """For the lists. Last year's answers and results say nothing of the same person this year."""
        apart = not question.include_earlier if self.dated else question.last_file_only
        if self.earlier is None or not apart:
            return self if self.earlier is None else replace(self, earlier=None)
        answers = self.rule_answers
        return replace(
            self,
            persons=self.persons + self.earlier * (self.persons.max() + 1),
            rule=None if self.rule is None else np.where(self.earlier, -1, self.rule),
            rule_answers=answers and replace(answers, codes=np.where(self.earlier, -1, answers.codes)),
        )

    @property
    def current(self) -> Bools:
        return np.ones(len(self.names), dtype=bool) if self.earlier is None else ~self.earlier

    @cached_property
    def urgency(self) -> Ints:
        """By row: 0 where no rule is met, and the higher the more pressing the answer."""
        if self.rule_answers is None:
            return np.zeros(len(self.names), dtype=np.int64)
        turns = self.rule_answers.codes
        return np.where(turns >= 0, len(self.rule_answers.names) - turns, 0)

    @cached_property
    def at_risk(self) -> Floats:
        """By row: 1 if its person was ever measured at risk, 0 if measured and never so, and else NaN."""
        if self.measured is None:
            return np.full(len(self.names), np.nan)
        return worst_of_person(self.measured.at_risk, self.persons)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Names, with a repeated one numbered so that each picks out a single row."""
        if len(set(self.names)) == len(self.names):
            return self.names
        totals, seen, labels = Counter(self.names), Counter[str](), []
        for name in self.names:
            seen[name] += 1
            labels.append(name if totals[name] == 1 else f"{name} ({seen[name]}/{totals[name]})")
        return tuple(labels)


@dataclass(frozen=True, eq=False)
class Model:
    scorer: Scorer
    evaluation: Evaluation
    # None once the result is made shareable. `totals` then stands in, if there were enough people.
    people: People | None
    totals: Totals | None
    # About the model, and about the table last scored.
    model_notices: tuple[Notice, ...]
    table_notices: tuple[Notice, ...]
    applied: bool = False
    influence: Influence | None = None
    # The accuracy on the measurements of the table last scored, if that is not the one learnt from.
    recheck: Evaluation | None = None
    shortening: Shortening | None = None
    without_trees: WithoutTrees | None = None

    @property
    def is_first_answer(self) -> bool:
        measured = self.people.measured if self.people else None
        return measured is not None and measured.unseen_cascade is not None

    @property
    def latest(self) -> Evaluation:
        return self.recheck or self.evaluation


def worst_of_person(at_risk: Floats, persons: Ints) -> Floats:
    """For each row, the largest known value among its person's rows."""
    worst = np.full(int(persons.max(initial=0)) + 1, -1.0)
    np.maximum.at(worst, persons, np.nan_to_num(at_risk, nan=-1.0))
    return np.where(worst[persons] < 0, np.nan, worst[persons])
