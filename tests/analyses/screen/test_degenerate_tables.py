"""Any table ends in a finite result or in a sentence."""

from dataclasses import replace

import numpy as np
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from analyses.screen import ANALYSIS
from analyses.screen.fit import fit
from analyses.screen.ordinal_scales import usual_order
from analyses.screen.report.desirability_chart import preview
from analyses.screen.settings import Question, Settings
from analyses.screen.settings.scheme import SchemeRow
from messages import Problem

KINDS = {
    "constant": lambda signal, random: np.ones(len(signal)),
    "exact": lambda signal, random: signal,
    "collinear": lambda signal, random: 3 - 2 * signal,
    "noisy": lambda signal, random: signal + random.normal(size=len(signal)),
    "ties": lambda signal, random: (signal > 0) * 1.0,
    "rare": lambda signal, random: (np.argsort(np.argsort(signal)) < 5) * 1.0,
    "huge": lambda signal, random: signal * 1e95,
    "tiny": lambda signal, random: signal * 1e-95,
    "far": lambda signal, random: 1e9 + signal.round(),
    "wild": lambda signal, random: signal * 10.0 ** random.integers(-90, 90, len(signal)),
    "missing": lambda signal, random: np.where(random.random(len(signal)) < 0.8, np.nan, signal),
    "empty": lambda signal, random: signal * np.nan,
}
SCALES = ("higher", "lower", "range", "learn", "categories")


# Each example trains sixty networks, so shrinking a failure would take minutes.
@settings(derandomize=True, deadline=None, max_examples=45, phases=[Phase.generate])
@given(
    rows=st.sampled_from([31, 45, 90, 3]),
    items=st.lists(st.tuples(st.sampled_from(list(KINDS)), st.sampled_from(SCALES)), min_size=1, max_size=6),
    outcomes=st.lists(
        st.tuples(st.sampled_from(list(KINDS)[1:]), st.sampled_from(SCALES[:3])), min_size=1, max_size=2
    ),
    wide=st.sampled_from([0, 0, 0, 50]),
    coding=st.sampled_from(["fitted", "gentle", "published"]),
    weights=st.sampled_from(["fitted", "equal"]),
)
def test_degenerate_tables(table_of, shown, rows, items, outcomes, wide, coding, weights):
    random = np.random.default_rng(rows)
    signal, columns, scheme = random.normal(size=rows), {"Name": [f"P{row}" for row in range(rows)]}, []
    for number, (kind, scale) in enumerate([*outcomes, *items, *[("noisy", "learn")] * wide]):
        columns[f"c{number}"] = [None if np.isnan(x) else x for x in KINDS[kind](signal, random).tolist()]
        role = "outcome" if number < len(outcomes) else "item"
        scheme.append(SchemeRow(f"c{number}", role, f"g{number % 3}", scale, *[0, 1] * (scale == "range")))
    try:
        table = table_of(columns)
        proposed = ANALYSIS.guess(table, Settings(coding=coding, weights=weights))
        chosen = ANALYSIS.guess(table, replace(proposed, scheme=tuple(scheme), confirmed=True))
        for row in scheme[:8]:
            preview(table, chosen, row)
        model = fit(table, chosen)
    except Problem as problem:
        assert problem.text.text.endswith(".")
        return
    shareable = ANALYSIS.without_people(chosen, model)[1]
    for one in (model, shareable, ANALYSIS.apply(shareable, table)):
        assert shown(ANALYSIS.present(one, Question(person="P1")))
    assert np.all((model.people.predicted >= 0) == (model.people.answered >= 0.5))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.text("0123456789 .,-+<:/hдо²٣") | st.sampled_from(["no", "daily", "2 days"]), max_size=4))
def test_any_answers_get_an_order_of_their_own_or_none(answers):
    order = usual_order(answers)
    assert set(order) <= set(answers) and len(set(order)) == len(order)
