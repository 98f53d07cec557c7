import numpy as np
import pytest

from analyses.index import ANALYSIS
from tests.analyses.index.panels import answer, by_row, model_of, notices, rows_of, simulated, table_of

WHOLE, REST = "Тюменская область", "Тюменская область без автономных округов"
DISTRICT = "Ямало-Ненецкий автономный округ"


def named(values, *names, first_year=2010):
    """The first units get these names."""
    header, *rows = rows_of(values, first_year=first_year)
    new = {f"Land {unit:02}": name for unit, name in enumerate(names)}
    return [header, *([new.get(row[0], row[0]), *row[1:]] for row in rows)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("г. Москва", "Москва"),
        ("Тверская обл.", "Тверская область"),
        ("Кемеровская область", "Кемеровская область – Кузбасс"),
        ("Республика Адыгея (Адыгея)", "Республика Адыгея"),
    ],
)
def test_a_unit_that_changes_its_spelling_keeps_its_series(old, new):
    values = simulated()
    rows = named(values[:4], old) + named(values[4:], new, first_year=2014)[1:]
    report = answer(model_of(rows))
    assert by_row(report) == pytest.approx(by_row(answer(model_of(named(values, new)))))
    assert f"“{old}” as “{new}”" in notices(report)["units_renamed"]

    next_year = table_of(named(values[4:5], new, first_year=2014))
    assert "units_new" not in notices(answer(ANALYSIS.apply(model_of(named(values[:4], old)), next_year)))


def test_namesakes_that_meet_in_a_period_stay_apart():
    names = ("Школа (1)", "Школа (2)", "Университет", "Университет (филиал)")
    rows = [row for row in named(simulated(), *names) if row[0] not in names or row[1] != 2012]
    assert set(names) <= set(model_of(rows).data.units)


@pytest.mark.parametrize(
    ("whole", "rest"),
    [(WHOLE, REST), (f"{WHOLE} (с автономными округами)", f"{WHOLE} (кроме ХМАО и ЯНАО)")],
)
def test_a_region_gives_way_to_its_parts(whole, rest):
    values = simulated(periods=7)
    rows = named(values[:6], whole, rest, DISTRICT)
    model = model_of(rows)
    assert by_row(answer(model)) == by_row(answer(model_of([row for row in rows if row[0] != whole])))
    assert rest in notices(answer(model))["whole_set_aside"]
    assert "nested_units" not in notices(answer(model))
    applied = ANALYSIS.apply(model, table_of(named(values, whole, rest, DISTRICT)))
    assert applied.data.units == model.data.units
    assert "revised_data" not in notices(answer(applied))


def test_a_region_stays_if_its_remainder_has_no_data():
    values = simulated()
    values[1:, 1] = np.nan
    model = model_of(named(values, WHOLE, REST, DISTRICT))
    assert WHOLE in model.data.units and REST not in model.data.units
    assert DISTRICT in notices(answer(model))["nested_units"]
