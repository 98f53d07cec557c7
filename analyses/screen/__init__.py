"""Risk screening: from a questionnaire to a list of whom to invite."""

from analyses.analysis import Analysis
from analyses.screen.apply import apply
from analyses.screen.example import example
from analyses.screen.example_files import example_files
from analyses.screen.fit import fit, refine
from analyses.screen.guess import guess
from analyses.screen.model import Model
from analyses.screen.report.desirability_chart import preview
from analyses.screen.report.present import present
from analyses.screen.report.rule_chart import rule_preview
from analyses.screen.settings import Question, Settings, columns_used
from analyses.screen.share import person_settings, without_people
from analyses.screen.share.masking import rare_values
from analyses.screen.upgrades import UPGRADES

ANALYSIS = Analysis(
    settings=Settings,
    question=Question,
    model=Model,
    row="person",
    unit_field="faculty",
    guess=guess,
    columns_used=columns_used,
    fit=fit,
    present=present,
    example=example,
    example_files=example_files,
    previews={"scheme": preview, "rules": rule_preview},
    upgrades=UPGRADES,
    refine=refine,
    apply=apply,
    without_people=without_people,
    person_settings=person_settings,
    rare_values=rare_values,
)
