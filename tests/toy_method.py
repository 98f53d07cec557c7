"""A small method that uses every part of a report, to test the writers apart from the real four."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from algorithms.arrays import Floats
from analyses.analysis import Analysis
from analyses.options import ManyColumns, OneColumn, Pick, option
from messages import msg
from projects.project import Project, ProjectSource, run
from reports.charts import Axis, Bars, Chart, Guide, HeatMap, Line, Points
from reports.report import Coded, Figure, Report, ResultColumn, ResultTable
from tables.table import Column, Labels, Table


@dataclass(frozen=True)
class Settings:
    name: str = option("Name", OneColumn(), msg("Name"))
    parts: tuple[str, ...] = option((), ManyColumns(), msg("Parts"))


@dataclass(frozen=True)
class Question:
    focus: str | None = option(None, Pick(), msg("Focus"))


@dataclass(frozen=True, eq=False)
class Model:
    names: tuple[str, ...]
    parts: tuple[str, ...]
    values: Floats
    weights: Floats
    scores: Floats


def fit(table, settings, progress):
    values = table.matrix(settings.parts)
    weights = np.arange(1, len(settings.parts) + 1) / 7
    scores = np.where(np.abs(values) < 1e100, values, np.nan) @ weights
    return Model(table.column(settings.name).labels.texts(), settings.parts, values, weights, scores)


def present(model, question):
    count, first = len(model.parts), model.names[0]
    formula = "+".join(f"{{part{j}}}*{{weights.weight.{j}}}" for j in range(count))
    above = Coded(np.where(np.isnan(model.scores), -1, model.scores > 50), ("<low>", "high"))
    rows = (
        ResultColumn("name", "Name", model.names),
        *(ResultColumn(f"part{j}", name, model.values[:, j]) for j, name in enumerate(model.parts)),
        ResultColumn("score", msg("Score"), model.scores, ".2f", formula),
        ResultColumn("level", msg("Level"), above, formula='IF({score}>50,"high","<low>")'),
    )
    share = model.weights / model.weights.sum()
    weights = (
        ResultColumn("part", msg("Part"), model.parts),
        ResultColumn("weight", msg("Weight"), model.weights),
        ResultColumn("share", msg("Share"), share, ".1%", "{weight}/SUM({weights.weight})"),
    )
    x, names, scale = np.arange(float(count)), Axis(first, model.parts), Axis(model.parts[0], format=".0%")
    bars = Bars(share, share - 0.05, share + 0.1, label=first)
    places = np.arange(float(len(model.scores)))
    drawn = {
        "scatter": (scale, scale, (Points(places, model.scores, model.names, label=first), Guide())),
        "focus": (
            names,
            scale,
            (Points(x, share, model.parts, tone="focus"), Line(x, share, share / 2, share)),
        ),
        "dots": (scale, names, (Points(share, x, low=share - 0.05, high=share + 0.1), Guide(x=0.2))),
        "lying": (scale, names, (bars, Points(share / 2, x, label=msg("Half"), tone=1))),
        "standing": (names, scale, (bars, Line(x, share / 2, tone=1), Guide(y=0.2, label=msg("Limit")))),
        "histogram": (scale, scale, (Bars(share, centres=x),)),
        "map": (names, names, (HeatMap(np.outer(share, share), np.eye(count, dtype=bool)),)),
        "empty": (scale, scale, (Points(np.empty(0), np.empty(0)),)),
    }
    return Report(
        msg("{name} comes first.", name=first),
        findings=tuple(msg("{name}", name=name) for name in model.parts),
        figures=(Figure("first", msg("First"), first), Figure("none", msg("Unknown"), np.nan)),
        tables=(
            ResultTable("rows", msg("Rows"), rows, marked=model.scores > 50, note=msg("{name}", name=first)),
            ResultTable("weights", msg("Weights of {name}", name=first), weights),
        ),
        charts=tuple(Chart(key, msg("{name}", name=key), *parts) for key, parts in drawn.items()),
        domains={"focus": model.names},
    )


ANALYSIS = Analysis(
    settings=Settings,
    question=Question,
    model=Model,
    guess=lambda table, settings: settings,
    columns_used=lambda settings: (settings.name, *settings.parts),
    fit=fit,
    present=present,
    example=None,
    example_files=None,
)
TOY = SimpleNamespace(id="toy", title=msg("Toy"), load=lambda: ANALYSIS)


def toy_result(names=None, parts=("A", "B", "C"), values=None, source_path=None):
    """Needs `TOY` in the catalogue. The table also has a column, "Secret", that the method does not use."""
    names = names or [f"Unit {row}" for row in range(60)]
    if values is None:
        values = np.random.default_rng(0).uniform(0, 100, (len(names), len(parts)))
    codes = {name: code for code, name in enumerate(filter(None, dict.fromkeys(names)))}
    labels = Labels(np.array([codes.get(name, -1) for name in names]), tuple(codes))
    nothing, zeros = np.full(len(names), np.nan), np.zeros(len(names), dtype=np.int64)
    columns = (
        Column("Name", "text", nothing, labels),
        *(Column(name, "number", values[:, j], origin=j + 1) for j, name in enumerate(parts)),
        Column("Secret", "text", nothing, Labels(zeros, ("unused secret",))),
    )
    table = Table("toy.csv", columns, np.arange(1, len(names) + 1), Labels(zeros, ("",)))
    return run(Project("toy", Settings(parts=tuple(parts)), Question(), (ProjectSource(source_path),)), table)
