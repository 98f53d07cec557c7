"""Writes the saved workbooks that every later release must open: `python -m tools.saved_fixtures`.

Run it once for each version of the format. After a release, its files are never written again.
"""

import io
import json
import textwrap
from pathlib import Path
from typing import Any

from messages import LANGUAGES
from projects.project import Result
from projects.saving import Form, save_result, shared_result
from projects.stored.version import FORMAT_VERSION
from reports.json_writer import write_json
from tools.saved_cases import cases
from tools.translations import message_key, source_messages

FOLDER = Path(__file__).parents[1] / "tests" / "saved"


def report_contents(result: Result) -> Any:
    stream = io.StringIO()
    write_json(result.reports(), LANGUAGES["en"], stream)
    return json.loads(stream.getvalue())


def stored_numbers(result: Result) -> list[dict[str, Any]]:
    """The figures, and the columns that hold no words, since wording may change between releases."""

    def numeric_columns(rows: list[dict[str, Any]]) -> dict[str, list[Any]]:
        columns = {key: [row[key] for row in rows] for key in (rows[0] if rows else ())}
        return {key: cells for key, cells in columns.items() if not any(isinstance(c, str) for c in cells)}

    return [
        {
            "group": report["group"],
            "figures": report["figures"],
            "tables": {name: numeric_columns(rows) for name, rows in report["tables"].items()},
        }
        for report in report_contents(result)
    ]


def main() -> None:
    folder = FOLDER / f"v{FORMAT_VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, result in cases():
        forms: dict[str, tuple[Form, Result]] = {name: ("project", result)}
        if result.project.analysis.without_people is not None:
            forms[f"{name.removesuffix('-project')}-shared"] = ("shared", shared_result(result))
        for stem, (form, expected) in forms.items():
            save_result(result, folder / f"{stem}.xlsx", LANGUAGES["ru" if "-ru" in name else "en"], form)
            rounded = json.loads(json.dumps(stored_numbers(expected)), parse_float=_twelve_digits)
            (folder / f"{stem}.json").write_text(json.dumps(rounded, separators=(",", ":")) + "\n")
    keys = " ".join(sorted(map(message_key, source_messages())))
    (folder / "messages.txt").write_text(textwrap.fill(keys, 110) + "\n")


def _twelve_digits(number: str) -> float:
    return float(f"{float(number):.12g}")


if __name__ == "__main__":
    main()
