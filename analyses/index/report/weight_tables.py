"""The tables of the weights of indicators and blocks, with the reason for each."""

import numpy as np

from algorithms.arrays import Floats, Ints
from analyses.index.grid_rows import DIRECTIONS, MEANS
from analyses.index.model import IndexFormula
from analyses.index.report.diagnostics import block_columns, group_names
from analyses.index.report.live_formulas import how_to_edit
from analyses.index.report.view import View
from messages import Message, msg
from reports.report import Coded, Excerpt, ResultColumn, ResultTable

# A persistence that would count as signal in a larger table.
SEEMINGLY_LASTING = 0.3
_PRINTED = 12
_STATUSES = {
    "signal": msg("Signal"),
    "noise": msg("Noise"),
    "inactive": msg("No steady loading"),
    "opposed": msg("Runs against the rest"),
    "against_block": msg("Works against its block"),
    "untested": msg("Not tested"),
}


def weights_table(view: View) -> ResultTable:
    formula, resampling = view.model.formula, view.model.resampling
    evidence, found, learned = formula.evidence, _statuses(formula), other_weights(formula)
    known = 1.0 if formula.has_signal else np.nan
    telling = "untested" not in found and set(found) != {"signal"}
    directions = np.array([list(DIRECTIONS).index(row.direction) for row in formula.indicators])
    codes = np.array([list(_STATUSES).index(status) for status in found])
    columns = [
        ResultColumn("indicator", msg("Indicator"), formula.names),
        ResultColumn("weight", msg("Weight"), formula.weights * known, ".1%"),
    ]
    if learned is not None:
        columns.append(ResultColumn("signal_weight", msg("Signal-to-noise weight"), learned, ".1%"))
    about_effect = msg("The indicator’s share of the differences in the index between units.")
    columns += [
        ResultColumn(
            "effective_weight",
            msg("Effective weight"),
            evidence.effective_weights * known,
            ".1%",
            help=about_effect,
        ),
        ResultColumn("block", msg("Block"), group_names(view, view.groups.tolist())),
        ResultColumn("status", msg("Counts as"), Coded(codes, [*_STATUSES.values()], [*_STATUSES])),
        ResultColumn("direction", msg("Direction"), Coded(directions, [*DIRECTIONS.values()], [*DIRECTIONS])),
    ]
    if resampling is not None and formula.method != "fixed":
        columns.append(ResultColumn("low", msg("Lowest likely weight"), resampling.weight_bounds[0], ".1%"))
        columns.append(ResultColumn("high", msg("Highest likely weight"), resampling.weight_bounds[1], ".1%"))
    if (overlap := evidence.overlap) is not None:
        if not np.isnan(overlap.fit_with_block).all():
            about_fit = msg("Its correlation with the rest of its block. Below 0, it works against them.")
            columns.append(
                ResultColumn(
                    "block_fit", msg("Fit with its block"), overlap.fit_with_block, ".2f", help=about_fit
                )
            )
        if (overlap.repeats >= 0).any():
            columns.append(
                ResultColumn("repeats", msg("All but repeats"), Coded(overlap.repeats, formula.names))
            )
    if not np.isnan(evidence.persistence).all():
        about = msg("The indicator’s correlation with itself one period later.")
        columns.append(
            ResultColumn("persistence", msg("Persistence"), evidence.persistence, ".2f", help=about)
        )
    columns.append(
        ResultColumn("reason", msg("Reason"), tuple(_reason(formula, *item) for item in enumerate(found)))
    )
    # A column that says the same in every row stands last.
    flat = {
        "block": len(view.group_names) == 1,
        "status": not telling,
        "direction": len(set(directions.tolist())) == 1,
    }
    columns.sort(key=lambda column: flat.get(column.id, False))
    printed = ["indicator", "weight", "effective_weight" if learned is None else "signal_weight"]
    printed += ["block"] * (len(view.group_names) > 1) + ["status"] * telling
    return ResultTable(
        "weights",
        msg("Weights"),
        tuple(columns),
        marked=~np.isin(found, ("signal", "untested")),
        note=how_to_edit(view) if formula.has_signal else None,
        excerpt=Excerpt(tuple(printed), heaviest_first(view)[:_PRINTED]),
    )


def blocks_table(view: View) -> ResultTable:
    formula, tree = view.model.formula, view.tree
    ids = [name or "index" for name in view.block_names]
    parents = tree.parents[tree.indicators :] - 1
    columns = [
        ResultColumn("block", msg("Block"), Coded(np.arange(len(ids)), view.block_labels, ids)),
        ResultColumn(
            "weight", msg("Weight"), view.block_weights * (1.0 if formula.has_signal else np.nan), ".1%"
        ),
    ]
    if (learned := other_weights(formula)) is not None:
        columns.append(
            ResultColumn(
                "signal_weight", msg("Signal-to-noise weight"), tree.totals(learned)[tree.indicators :], ".1%"
            )
        )
    if (parents >= 0).any():
        columns.append(ResultColumn("parent", msg("Within block"), Coded(parents, view.block_labels, ids)))
    if tree.geometric.any():
        means = Coded(tree.geometric[1:].astype(np.int64), [*MEANS.values()], [*MEANS])
        columns.append(ResultColumn("mean", msg("Kind of mean"), means))
    columns.append(ResultColumn("indicators", msg("Indicators"), 1.0 * tree.under[1:].sum(axis=1), ".0f"))
    about_signal = block_columns(view)
    note = msg("SNR is the signal-to-noise ratio.") if about_signal else None
    excerpt = Excerpt(tuple(column.id for column in columns))
    return ResultTable("blocks", msg("Blocks"), (*columns, *about_signal), note=note, excerpt=excerpt)


def heaviest_first(view: View) -> Ints:
    return np.argsort(-np.abs(view.model.formula.weights).round(12), kind="stable")


def other_weights(formula: IndexFormula) -> Floats | None:
    """The signal-to-noise weights, where the index has others."""
    learned = formula.evidence.signal_weights
    return None if learned is None or not learned.any() or np.allclose(learned, formula.weights) else learned


def _statuses(formula: IndexFormula) -> list[str]:
    evidence = formula.evidence
    learned = formula.weights if evidence.signal_weights is None else evidence.signal_weights
    against = evidence.opposed if evidence.overlap is None else evidence.overlap.against_block
    cases = {
        "noise": evidence.reliability == 0,
        "opposed": evidence.opposed,
        "against_block": against & (formula.method == "fixed"),
        "untested": np.isnan(evidence.reliability),
        "inactive": learned == 0,
    }
    return [str(status) for status in np.select([*cases.values()], [*cases], "signal")]


def _reason(formula: IndexFormula, indicator: int, status: str) -> Message:
    evidence = formula.evidence
    persistence, agreement = float(evidence.persistence[indicator]), float(evidence.agreement[indicator])
    if status == "noise" and persistence >= SEEMINGLY_LASTING:
        return msg(
            "Differences between units seem to last (correlation {persistence:.2f}), "
            "but with so few data that could be chance.",
            persistence=persistence,
        )
    if status == "noise":
        return msg(
            "Differences between units do not last to the next period (correlation {persistence:.2f}), "
            "and no other indicator of its block bears them out.",
            persistence=persistence,
        )
    if status == "opposed":
        return msg(
            "Units that do well on it do worse on the rest (correlation {r:.2f}).",
            r=float(evidence.fit_with_others[indicator]),
        )
    if status == "untested":
        return msg("Telling signal from noise takes three periods.")
    if status == "against_block" and evidence.overlap is not None:
        return msg(
            "Participants that do well on it do worse on the rest of its block (correlation {r:.2f}).",
            r=float(evidence.overlap.fit_with_block[indicator]),
        )
    if status == "inactive":
        return msg("None of its loadings is steady enough over the periods to pass the threshold.")
    if persistence >= agreement**2:
        return msg("Differences between units last from period to period.")
    return msg("Another indicator bears it out (correlation {r:.2f}).", r=agreement)
