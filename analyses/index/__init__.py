"""The composite index: fixed or signal-to-noise weights at any depth, and places that can be defended."""

from analyses.analysis import Analysis
from analyses.index.apply import apply
from analyses.index.example import example
from analyses.index.example_files import example_files
from analyses.index.fit import fit
from analyses.index.guess import guess
from analyses.index.model import Model
from analyses.index.refine import refine
from analyses.index.report.present import present
from analyses.index.report.preview import preview
from analyses.index.settings import Question, Settings, columns_used
from analyses.index.upgrades import UPGRADES
from sheets.panels import read_panel

ANALYSIS = Analysis(
    settings=Settings,
    question=Question,
    model=Model,
    row="unit_period",
    guess=guess,
    columns_used=columns_used,
    fit=fit,
    present=present,
    example=example,
    example_files=example_files,
    previews={"preparation": preview},
    upgrades=UPGRADES,
    read=read_panel,
    refine=refine,
    apply=apply,
)
