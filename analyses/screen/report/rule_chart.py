"""The answers to a rule's question, shown while the always-invite rules are edited."""

import numpy as np

from analyses.screen.ordinal_scales import answer_key
from analyses.screen.prepare.answers import MOST_ANSWERS, known_order
from analyses.screen.prepare.rules import check_rules, rows_meeting
from analyses.screen.report.counts import focused_bars
from analyses.screen.settings import Settings
from analyses.screen.settings.rules import RuleRow
from analyses.screen.settings.scheme import with_role
from messages import msg
from reports.charts import Axis, Chart
from tables.table import Table


def rule_preview(table: Table, settings: Settings, rule: RuleRow) -> Chart | None:
    column = table.find(rule.column or "")
    if column is None or not column.present.any():
        return None
    items = with_role(settings.scheme, "item")
    if rule.answer.strip():
        check_rules(table, (rule,), items)
    labels, met = column.labels, rows_meeting(column, rule, items)
    counts, invited = (np.bincount(labels.codes + 1, w, len(labels.names) + 1)[1:] for w in (None, met * 1.0))
    steps = {answer_key(answer): step for step, answer in enumerate(known_order(column))}
    commonest = np.sort(np.argsort(-counts, kind="stable")[:MOST_ANSWERS]).tolist()
    shown = sorted(commonest, key=lambda code: steps.get(answer_key(labels.names[code]), len(steps)))
    return Chart(
        "rule",
        msg("Always invite"),
        Axis(msg("Rows"), format=",.0f"),
        Axis(column.name, tuple(labels.names[code] for code in shown)),
        focused_bars(counts[shown].astype(float), invited[shown] > 0),
        msg("Rows that meet this rule: {count:,} of {rows:,}.", count=int(met.sum()), rows=len(table)),
    )
