"""Keeps the Russian catalogue in step with the source.

python -m tools.translations            prints the untranslated messages as JSON
python -m tools.translations FILE.json  takes translations in, and drops unused ones
"""

import ast
import json
import string
import sys
from pathlib import Path

import polib

from messages import LANGUAGES

ROOT = Path(__file__).parents[1]
CATALOGUE = ROOT / "resources" / "translations" / "ru.po"
PACKAGES = ("analyses", "cli", "gui", "messages", "reports", "sheets")


def source_messages() -> dict[str, str | None]:
    """Each English text, with its plural form if it has one."""
    found: dict[str, str | None] = {}
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    for path in sorted(paths):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("msg", "plural"):
                texts = [str(text.value) for text in node.args if isinstance(text, ast.Constant)]
                if len(texts) != len(node.args):
                    raise ValueError(f"{path}:{node.lineno}: a message must be literal text")
                found[texts[0]] = texts[1] if len(texts) > 1 else None
    return found


def translations() -> dict[str, list[str]]:
    return {
        entry.msgid: list(entry.msgstr_plural.values()) or [entry.msgstr]
        for entry in polib.pofile(str(CATALOGUE)).translated_entries()
    }


def placeholders(template: str) -> set[tuple[str, str | None]]:
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(template) if name}


def fits(english: str, english_plural: str | None, forms: list[str]) -> bool:
    """Whether a translation has the right number of forms, each with the English text's values."""
    wanted = placeholders(english) | placeholders(english_plural or "")
    return len(forms) == (3 if english_plural else 1) and all(placeholders(form) == wanted for form in forms)


def take_in(given: dict[str, str | list[str]]) -> None:
    used = source_messages()
    entries = {entry.msgid: entry for entry in polib.pofile(str(CATALOGUE))}
    for english, russian in given.items():
        forms = [russian] if isinstance(russian, str) else russian
        if english not in used or not fits(english, used[english], forms):
            print(f"Skipped, as unused or with other forms or placeholders: {english}", file=sys.stderr)
        elif many := used[english]:
            entries[english] = polib.POEntry(
                msgid=english, msgid_plural=many, msgstr_plural=dict(enumerate(forms))
            )
        else:
            entries[english] = polib.POEntry(msgid=english, msgstr=forms[0])
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = {
        "Language": "ru",
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": f"nplurals=3; plural=({LANGUAGES['ru'].plural_rule});",
    }
    catalogue.extend(entries[english] for english in sorted(entries) if english in used)
    catalogue.save(str(CATALOGUE))


def main() -> None:
    if len(sys.argv) > 1:
        take_in(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    done = translations()
    missing = {
        english: ["", "", ""] if many else ""
        for english, many in source_messages().items()
        if not fits(english, many, done.get(english, []))
    }
    print(json.dumps(missing, ensure_ascii=False, indent=0))


if __name__ == "__main__":
    main()
