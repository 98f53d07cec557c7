"""Fits the index."""

import numpy as np

from algorithms.index.coverage import FEWEST_PERIODS
from algorithms.index.uncertainty import unit_noise
from algorithms.index.weights import shares
from algorithms.progress import Progress
from analyses.analysis import NeedsConfirmation
from analyses.index.formula import fit_formula, goalpost_question
from analyses.index.guess import left_out_notices
from analyses.index.model import Model, Observations
from analyses.index.prepare.block_rows import block_notices, check_blocks
from analyses.index.prepare.checks import require_columns
from analyses.index.prepare.non_indicators import total_notices
from analyses.index.prepare.panel_columns import panel_codes
from analyses.index.prepare.placeholders import code_answers, code_notices, rules_of, without_placeholders
from analyses.index.prepare.proposal import proposal
from analyses.index.prepare.rescaled_columns import divisor_sizes
from analyses.index.prepare.selection import select
from analyses.index.prepare.sizes import size_notices
from analyses.index.settings import Settings, columns_used
from messages import Problem, msg
from tables.table import Table

_MOST_INDICATORS = 500


def fit(table: Table, settings: Settings, progress: Progress) -> Model:
    unit, period = require_columns(table, settings)
    if len(settings.indicators or ()) > _MOST_INDICATORS:
        text = msg("An index can have at most {most} indicators. Choose fewer.", most=_MOST_INDICATORS)
        raise Problem("too_many_indicators", text)
    check_blocks(settings.preparation or (), settings.blocks)
    rules, source = rules_of(settings), table
    measured = (name for name in columns_used(settings) if name not in (unit, period, settings.within))
    table, codes = without_placeholders(source, measured, rules)
    # Unusable data are reported first: confirming directions for them would be wasted effort.
    selection = select(table, settings, unit, period, progress.part(0.0, 0.5))
    if not settings.confirmed:
        text = msg("Before any places are shown, confirm which way is better for each indicator.")
        left_out = (notice.text for notice in left_out_notices(table, settings))
        raise NeedsConfirmation(text, (*proposal(table, settings), *left_out))
    data, indicators = selection.data, selection.indicators

    formula, about_formula = fit_formula(data, indicators, settings, progress.part(0.6, 0.9))
    scores = formula.scores(data.values)
    noise = np.full((len(scores), len(data.units)), np.nan)
    if len(data.periods) >= FEWEST_PERIODS:
        weights = shares(np.abs(formula.weights) * formula.structure.tree.under)
        for node, each in enumerate(np.nan_to_num(scores)):
            noise[node] = unit_noise(each, data.filled @ weights[node])
    keys = panel_codes(table, unit, period)
    about_totals, total_answers = total_notices(table, settings, indicators, keys)
    about_goalposts, goalpost_answers = goalpost_question(settings)
    notices = (
        *code_notices(source, codes),
        *about_formula,
        *about_goalposts,
        *block_notices(indicators, settings.blocks),
        *about_totals,
        *selection.notices,
        *size_notices(table, indicators, keys),
        *left_out_notices(source, settings),
    )
    return Model(
        unit,
        period,
        settings.longest_gap,
        settings.seed,
        formula,
        data,
        noise,
        selection.set_aside,
        notices,
        rules=rules,
        doubtful_zeros=selection.doubtful_zeros,
        answers=(*code_answers(codes, rules), *total_answers, *goalpost_answers, *selection.answers),
        divisor_sizes=tuple(divisor_sizes(table, data, indicators).items()),
        unranked=selection.unranked,
        suspect_cells=selection.suspect_cells,
        unit_groups=_unit_groups(table, data, settings.within),
    )


def _unit_groups(table: Table, data: Observations, column: str) -> tuple[tuple[str, str], ...]:
    """A unit that changed its group is in the latest one."""
    if not column:
        return ()
    labels = table.column(column).labels
    codes = np.where(data.rows >= 0, labels.codes[data.rows], -1)[::-1]
    latest = codes[(codes >= 0).argmax(axis=0), np.arange(len(data.units))].tolist()
    return tuple(
        (unit, labels.names[code]) for unit, code in zip(data.units, latest, strict=True) if code >= 0
    )
