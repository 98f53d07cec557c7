"""`merilo read` and `merilo example`: the commands that give a table and analyse nothing."""

from pathlib import Path

from analyses.catalog import METHODS
from cli import inputs, output
from cli.answers import AnswerFlags, answers_listed
from cli.commands import COMMANDS
from cli.console import progress_line
from cli.flags import choice
from cli.parser import Parser, wrong_call
from cli.reading_flags import add_reading_flags, with_reading_flags
from cli.step_flags import add_step_flags, with_questions, worth_asking
from messages import Language, msg
from projects.dataset import ReadSource
from projects.sheet_parts import read_parts
from projects.table_report import table_report
from sheets.panels import read_panel
from sheets.reading import ReadingChoices, read_table
from tables.propose import RowKind


def read(words: list[str], language: Language) -> None:
    parser = Parser("read", "FILE...", COMMANDS["read"], language)
    add_reading_flags(parser)
    parser.add_argument("--panel", action="store_true", help=msg("Make a row for each unit and period."))
    add_step_flags(parser)
    output.add_output_flags(parser)
    output.accept_seed(parser)
    arguments = parser.parse(words)
    output.check_targets(arguments, arguments.operands, output_form="table")
    choices = with_reading_flags(ReadingChoices(), arguments)
    reader = read_panel if arguments.panel else read_table
    row: RowKind = "unit_period" if arguments.panel else "person"
    with progress_line(language) as progress, answers_listed(None, arguments, language):
        sources = inputs.opened(arguments.operands, None, language, progress.part(0.0, 0.2))
        reading = progress.part(0.2, 0.4, msg("Reading the file"))
        # With no choice of sheets, a lone file is shown as it stands.
        parts = tuple(
            ReadSource(source, *part)
            for source in sources
            for part in read_parts(
                reader, row if len(sources) > 1 else "any", source, choices, reading.part(0, 0)
            )
        )
        proposal = inputs.proposed(parts, row if len(parts) > 1 else "any", (), arguments, reading.part(0, 1))
        report = table_report(proposal.table)
        if arguments.output:
            from projects.saving import save_table

            output.check_replacing(arguments, "table")
            save_table(report.tables[0], arguments.output, language, progress.part(0.5, 1.0, msg("Saving")))
    questions = list(worth_asking(proposal)) if len(parts) > 1 else []
    output.print_reports(
        [with_questions(report, questions)], arguments, language, AnswerFlags(None, arguments)
    )


def example(words: list[str], language: Language) -> None:
    parser = Parser("example", "|".join(METHODS), COMMANDS["example"], language)
    parser.begin(msg("Output"))
    parser.add_argument("-o", "--output", metavar="FILE.xlsx", help=msg("The workbook to write."))
    text = msg("Write the example as raw exports, into this folder.")
    parser.add_argument("--files", metavar="FOLDER", help=text)
    output.add_replace_flag(parser)
    output.add_language_flag(parser)
    arguments = parser.parse(words)
    method = choice("merilo example", arguments.operands[0], METHODS)
    if arguments.output is None and arguments.files is None:
        raise wrong_call(msg("Say where to write the example, as in “-o example.xlsx”."))
    output.check_targets(arguments, (), output_form="example")
    from projects.examples import save_example, save_example_files

    if arguments.files is not None:
        files = method.load().example_files(language)
        save_example_files(files, Path(arguments.files), replace=arguments.replace)
    if arguments.output is not None:
        save_example(method.load().example(language), arguments.output)
