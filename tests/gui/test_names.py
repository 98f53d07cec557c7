from PySide6.QtCore import Qt

from tests.tables.test_same_values import NEW, OLD, years


def open_years(user):
    lists = years(OLD, NEW)
    lists[0][0][0], lists[1][0][0] = "The Hilltop Academy", "Hilltop Academy (HA)"
    header = ["University", *"ABCDE", "Overall"]
    user.tab("audit")
    user.drop(
        *(
            user.write([header, *([*row, round(sum(row[1:]) / 5, 1)] for row in rows)], f"league_{year}.csv")
            for year, rows in zip((2024, 2025), lists, strict=True)
        )
    )


def test_names_that_were_matched_unasked_are_parted_under_checks(user, in_dialog):
    open_years(user)
    for names in (121, 122):
        in_dialog(lambda dialog: dialog.model.item(0).setCheckState(Qt.CheckState.Unchecked))
        user.checks_page()
        user.choose("Review the pairs")
        assert len(user.session.state.table.column("University").labels.names) == names


def test_the_list_of_institutions_shows_whole_names(user):
    open_years(user)
    combo = user.show("controls", "focus").combo
    assert combo.completer().popup().minimumWidth() > combo.fontMetrics().horizontalAdvance(NEW)
