"""Accuracy against the number of questions, which are chosen inside the folds."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.progress import SILENT, Progress
from algorithms.screen.blend import PRIOR, tree_seeds
from algorithms.screen.cascade import Design, Sample
from algorithms.screen.columns import fit_columns
from algorithms.screen.linear import fit_linear
from algorithms.screen.stacking import stacked
from algorithms.screen.trees import fit_boosting, fit_forest
from algorithms.screen.validation import FOLDS, Validation, final_rows, training_folds

KEPT_SHARE = 0.95
_LENGTHS = np.array([1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300])
# Trees are refitted for each length, so they are few, and used only where the blend leans on them.
_LEAST_TREE_WEIGHT, _LONGEST_WITH_TREES = 0.25, 30
_FOREST_TREES, _BOOSTING_STEPS = 16, 60
# On more rows, they are refitted only once the length has grown by half. Earlier ones serve meanwhile.
_MANY_ROWS = 1_000
# The selection's ridge penalty for each row. It favours a second question on a strong topic over noise.
_PENALTY = 0.3


@dataclass(frozen=True, eq=False)
class ShortForms:
    """Questionnaires of several `lengths` (lengths,), all shorter than the whole."""

    lengths: Ints
    # (rows, lengths): out-of-fold scores, from the questions that the other folds chose.
    predicted: Floats
    # The questions from the most useful down: (longest,) by all rows, and (folds, longest) by each fold.
    order: Ints
    fold_orders: Ints


def short_forms(
    sample: Sample,
    design: Design,
    validation: Validation,
    questions: Ints,
    tree_weight: float,
    seed: int,
    progress: Progress = SILENT,
) -> ShortForms:
    """Chooses questions and refits a linear model, with trees if their `tree_weight` in the blend is large.

    `questions` (items,) number each item's question from 0; a question's items are kept or dropped together.
    """
    lengths = _LENGTHS[questions.max() >= _LENGTHS]
    longest, seeds = int(lengths.max(initial=0)), tree_seeds(seed)
    tree_weight = tree_weight if tree_weight >= _LEAST_TREE_WEIGHT else 0.0
    members, orders = np.empty((len(lengths), len(sample), 3 if tree_weight else 1)), []
    for number, fold in enumerate(training_folds(sample, design, validation.measured, seed)):
        stage = progress.part(number / (FOLDS + 0.3), (number + 1) / (FOLDS + 0.3))
        columns = fit_columns(design.items, fold.training.answers, fold.training.repeated_persons)
        known, new = columns.design(fold.training.answers), columns.design(sample.answers[fold.unseen])
        owners = questions[columns.items]
        merits = _merits(known, fold.scores, owners, longest, tree_weight, seeds[number], stage.part(0, 0.2))
        orders.append(_best_first(merits, questions, longest))
        by_trees: list[Floats] = []
        due = 1.0
        for place, length in enumerate(lengths):
            step = stage.part(*[0.2 + 0.8 * place / len(lengths)] * 2)
            # A column of zeros stands in where the chosen questions have none.
            kept = np.isin(owners, orders[-1][:length])
            short, unseen = (one[:, kept] if kept.any() else 0 * one[:, :1] for one in (known, new))
            if tree_weight and due <= length <= _LONGEST_WITH_TREES:
                due = 1.5 * length if len(known) > _MANY_ROWS else 0.0
                forest = fit_forest(short, fold.scores, seeds[number], step, _FOREST_TREES)
                boosting = fit_boosting(short, fold.scores, seeds[number], step, _BOOSTING_STEPS)[0]
                by_trees = [forest.predict(unseen, step), boosting.predict(unseen, step)]
            by_line = fit_linear(short, fold.scores, step).predict(unseen)
            members[place, fold.unseen] = fold.in_final_units(np.column_stack([by_line, *by_trees]))
    predicted = np.empty((len(sample), len(lengths)))
    for place, own in enumerate(members):
        predicted[:, place] = stacked(own, validation.measured, PRIOR[1 : 1 + own.shape[1]], validation.folds)
    rows, stage = final_rows(sample, seed), progress.part(FOLDS / (FOLDS + 0.3), 1.0)
    everyone = sample.take(rows)
    columns = fit_columns(design.items, everyone.answers, everyone.repeated_persons)
    known, owners = columns.design(everyone.answers), questions[columns.items]
    merits = _merits(known, validation.measured[rows], owners, longest, tree_weight, seeds[-1], stage)
    return ShortForms(lengths, predicted, _best_first(merits, questions, longest), np.array(orders))


def first_sufficient(gains: Floats) -> int:
    """Returns the index of the first of `gains` (lengths,) that keeps 95% of the last, as the next one does.

    A gain is an accuracy less that of chance. Asking for two in a row passes over one that is high by luck.
    """
    enough = np.append(gains[:-1] >= KEPT_SHARE * gains[-1], [True, True])
    return int(np.argmax(enough[:-1] & enough[1:]))


def _best_first(merits: Floats, questions: Ints, count: int) -> Ints:
    return np.argsort(-np.pad(merits, (0, questions.max() + 1 - len(merits))), kind="stable")[:count]


def _merits(
    design: Floats,
    scores: Floats,
    owners: Ints,
    count: int,
    tree_weight: float,
    seed: int,
    progress: Progress,
) -> Floats:
    """By question: its share of what forward selection explains, averaged with its share of boosting's."""
    merits = _forward_selection(design, scores, owners, count, progress.part(0.0, 0.3))
    if tree_weight:
        shares = fit_boosting(design, scores, seed, progress.part(0.3, 1.0), _BOOSTING_STEPS)[1]
        merits += tree_weight * (np.bincount(owners, np.nan_to_num(shares)) - merits)
    return merits


def _forward_selection(
    design: Floats, scores: Floats, owners: Ints, count: int, progress: Progress
) -> Floats:
    """Adds `count` questions in turn to a ridge regression, by a pivoted Cholesky factorisation.

    Returns each question's share of the gain, lowered where need be to fall in the order of selection.
    """
    rows = len(scores)
    gram = design.T @ design + _PENALTY * rows * np.eye(len(owners))
    moments = design.T @ (scores - scores.mean()) / (scores.std() or 1.0)
    factor, remaining, used = np.zeros(gram.shape), gram.diagonal().copy(), 0
    sizes = np.bincount(owners)
    merits, left, least = np.zeros(len(sizes)), sizes > 0, np.inf
    for _ in range(min(count, int(left.sum()))):
        progress(0.0)
        # Each further column of a question would gain about this much by chance.
        gains = np.bincount(owners, moments**2 / np.maximum(remaining, 1e-9)) - (sizes - 1) / (1 + _PENALTY)
        question = int(np.argmax(np.where(left, gains, -np.inf)))
        least = min(max(gains[question], 1e-9), 0.999 * least)
        merits[question], left[question] = least, False
        for column in np.flatnonzero(owners == question):
            root = np.sqrt(remaining[column])
            factor[used] = (gram[column] - factor[:used, column] @ factor[:used]) / root
            moments -= factor[used] * moments[column] / root
            remaining -= factor[used] ** 2
            used += 1
    return np.asarray(merits / (merits.sum() or 1.0))
