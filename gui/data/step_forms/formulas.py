"""Forms for a computed column and for a filter. A click inserts a column or a function."""

from PySide6.QtWidgets import QLayout, QListWidget, QListWidgetItem, QPlainTextEdit

from gui.data.step_forms.base import StepForm, Unfinished
from gui.widgets.builders import captioned, column, label, row
from gui.widgets.look import look, scaled, tr
from messages import Message, Problem, msg
from tables.expressions.parsing import FUNCTION_NAMES
from tables.rows import unused_name
from tables.steps import Compute, Filter
from tables.titles import made_name


class _FormulaForm(StepForm):
    def formula_controls(self, caption: Message, example: Message, text: str, names: list[str]) -> QLayout:
        self.formula = QPlainTextEdit(text, tabChangesFocus=True)
        self.formula.setFixedHeight(scaled(76))
        self.formula.textChanged.connect(self.changed)
        self.setFocusProxy(self.formula)
        self.columns, self.functions = QListWidget(), QListWidget()
        self.columns.addItems(names)
        self.functions.addItems([pair[look().language.code == "ru"] for pair in FUNCTION_NAMES])
        self.columns.itemClicked.connect(self.insert_column)
        self.functions.itemClicked.connect(self.insert_function)
        lists = row(captioned(msg("Columns"), self.columns), captioned(msg("Functions"), self.functions))
        lists.setStretch(0, 3)
        lists.setStretch(1, 2)
        layout = column(captioned(caption, self.formula), label(example, "quiet"), lists)
        layout.setStretch(2, 1)
        return layout

    def insert_column(self, item: QListWidgetItem) -> None:
        self.formula.insertPlainText(f"[{item.text()}]")
        self.formula.setFocus()

    def insert_function(self, item: QListWidgetItem) -> None:
        self.formula.insertPlainText(f"{item.text()}()")
        self.formula.moveCursor(self.formula.textCursor().MoveOperation.Left)
        self.formula.setFocus()

    def expression(self) -> str:
        if text := self.formula.toPlainText().strip().removeprefix("=").strip():
            return text
        raise Unfinished(msg("Type a formula. Click a column or a function to insert it."))


class ComputeForm(_FormulaForm):
    title, kinds = msg("Compute a column"), (Compute,)
    # The columns whose sum a new step starts as.
    summed: tuple[str, ...] = ()

    def build(self, step: Compute | None) -> None:
        self._own_name = step.name if step else None
        if step is None and self.summed:
            total = unused_name(made_name(self.table, "Total", "Сумма баллов"), self.table.names)
            step = Compute(total, " + ".join(f"[{name}]" for name in self.summed))
        self.name = self.line(step.name if step else unused_name(tr(msg("New column")), self.table.names))
        example = msg("As in Excel: [Maths] + [Physics], or IF([Age] >= 18, 1, 0)")
        text = step.expression if step else ""
        controls = self.formula_controls(msg("Formula"), example, text, list(self.table.names))
        self.setLayout(column(captioned(msg("Name of the new column"), self.name), controls))

    def step(self) -> Compute:
        name = self.name.text().strip()
        if not name:
            raise Unfinished(msg("Give the new column a name."))
        if name != self._own_name and self.table.find(name):
            text = msg("Each column needs a name of its own, and “{name}” is not one.", name=name)
            raise Problem("name_taken", text)
        return Compute(name, self.expression(), table=self.place.step_table)


def sum_form(names: tuple[str, ...]) -> type[ComputeForm]:
    class SumForm(ComputeForm):
        summed = names

    return SumForm


class FilterForm(_FormulaForm):
    title, kinds = msg("Keep only some rows"), (Filter,)

    def build(self, step: Filter | None) -> None:
        # A condition on a column that a roll-up drops is placed before that roll-up.
        earlier = () if step else (each for stage in self.place.done.stages for each in stage.values())
        names = dict.fromkeys(name for table in (self.table, *earlier) for name in table.names)
        example = msg('As in Excel: [Year] >= 2023, or AND([Age] > 17, [Faculty] <> "Law")')
        text = step.expression if step else ""
        self.setLayout(self.formula_controls(msg("Keep the rows where"), example, text, list(names)))

    def step(self) -> Filter:
        return Filter(self.expression(), table=self.place.step_table)
