import numpy as np
import pytest

from algorithms.progress import SILENT
from analyses.curve import ANALYSIS
from analyses.curve.settings import Settings
from sheets.reading import ReadingChoices, read_table
from sheets.source import open_source, rows_source


@pytest.fixture(scope="session")
def table_of():
    """A table from columns by name, with "-" for NaN."""

    def make(**columns):
        cells = [
            ["-" if cell != cell else cell for cell in np.array(values, dtype=object).tolist()]
            for values in columns.values()
        ]
        return read_table(
            rows_source("grades", [list(columns), *map(list, zip(*cells, strict=True))]),
            ReadingChoices(header_row=1),
        )

    return make


@pytest.fixture(scope="session")
def fit():
    def fit(table, *, refine=False, **settings):
        if "x" in table.names and "y" in table.names:
            settings = {"input": "x", "outcome": ("y",)} | settings
        complete = ANALYSIS.guess(table, Settings(**settings))
        model = ANALYSIS.fit(table, complete, SILENT)
        return ANALYSIS.refine(table, complete, model, SILENT) if refine else model

    return fit


@pytest.fixture(scope="session")
def grades(shared):
    return lambda name: read_table(open_source(shared(f"data/grades/{name}.csv")), ReadingChoices())


@pytest.fixture(scope="session")
def column():
    return lambda report, table, name: report.table(table).column(name).values
