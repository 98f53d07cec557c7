"""Grade curves: how results depend on entrance scores, and how groups of students differ."""

from analyses.analysis import Analysis
from analyses.curve.apply import apply
from analyses.curve.example import example
from analyses.curve.example_files import example_files
from analyses.curve.fit import fit, refine
from analyses.curve.guess import guess
from analyses.curve.model import Model
from analyses.curve.report.present import present
from analyses.curve.settings import Question, Settings, columns_used
from analyses.curve.share import person_settings, rare_values, without_people
from analyses.curve.upgrades import UPGRADES

ANALYSIS = Analysis(
    settings=Settings,
    question=Question,
    model=Model,
    row="student",
    guess=guess,
    columns_used=columns_used,
    fit=fit,
    present=present,
    example=example,
    example_files=example_files,
    upgrades=UPGRADES,
    refine=refine,
    apply=apply,
    without_people=without_people,
    person_settings=person_settings,
    rare_values=rare_values,
)
