"""Ranking audit: the weights behind a league table, and the scores that they do not explain."""

from analyses.analysis import Analysis
from analyses.audit.example import example
from analyses.audit.example_files import example_files
from analyses.audit.fit import fit
from analyses.audit.guess import guess
from analyses.audit.model import Model
from analyses.audit.report.present import present, present_each
from analyses.audit.settings import Question, Settings, columns_used
from analyses.audit.upgrades import UPGRADES

ANALYSIS = Analysis(
    settings=Settings,
    question=Question,
    model=Model,
    row="institution_year",
    guess=guess,
    columns_used=columns_used,
    fit=fit,
    present=present,
    present_each=present_each,
    example=example,
    example_files=example_files,
    upgrades=UPGRADES,
)
