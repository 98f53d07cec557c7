"""Runs the batch commands on Linux, and leaves their input and answers in a folder for check_in_wine.py."""

import json
import shlex
import shutil
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

from PIL import Image

PROJECT = Path(__file__).parents[2]
REAL_FILES = PROJECT.parent / "shared/data"
CALLS = (
    "audit rankings/the_2024.csv",
    "curve grades/openintro_satgpa.csv --input sat_sum --outcome fy_gpa --factors sex",
    "screen surveys/uci_student_por.csv --outcomes G1 G2 G3 --group Семья Medu Fedu famsup famrel internet"
    " --group Учёба studytime failures higher paid traveltime --group Алкоголь Dalc Walc"
    " --lower-is-better failures traveltime Dalc Walc",
    "index panels/world_happiness_panel.xls --lower-is-better 'Perceptions of corruption' 'Negative affect'",
    # These two need the libraries that only the data steps import.
    "curve ../cases/curve/admissions.xlsx ../cases/curve/gradebook.xlsx --input Total"
    " --compute 'Total = [Maths] + [Russian] + [Profile subject]'",
    "audit rankings/the_2024.csv rankings/the_2025.csv --where '[Teaching] > 40'",
    "read messy/regions_2011_cp1251.csv",
    "read messy/migration_2016.xls",
    "read rankings/forbes_russia_2022.xlsx",
)


def merilo(*arguments: str | Path) -> bytes:
    command = [sys.executable, PROJECT / "main.py", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=600).stdout


def case(command: str, files: list[Path], options: list[str]) -> dict[str, object]:
    options = [*options, "--json", "--lang", "ru"]
    answer = json.loads(merilo(command, *files, *options))
    reseeded = json.loads(merilo(command, *files, *options, "--seed", "2")) if command == "screen" else None
    names = [file.name for file in files]
    return {"command": command, "files": names, "options": options, "answer": answer, "reseeded": reseeded}


def main(folder: Path) -> None:
    example = folder / "Пример.xlsx"
    merilo("example", "audit", "-o", example, "--lang", "ru")
    Image.new("RGB", (120, 60), "navy").save(folder / "Герб.jpg")
    before = set(folder.iterdir())
    merilo("example", "curve", "--files", folder, "--lang", "ru")
    exports = sorted(set(folder.iterdir()) - before)
    # The detector of encodings has data files of its own.
    text = folder / "Выгрузка.csv"
    text.write_text("Факультет;Средний балл\nИнженерный;70,5\nГуманитарный;74,6\n", encoding="cp1251")
    cases = [case("audit", [example], []), case("curve", exports, []), case("read", [text], [])]
    for command, *words in map(shlex.split, CALLS):
        sources = [REAL_FILES / name for name in takewhile(lambda word: not word.startswith("--"), words)]
        if all(source.exists() for source in sources):
            copies = [shutil.copyfile(source, folder / f"Данные {source.name}") for source in sources]
            cases.append(case(command, copies, words[len(sources) :]))
        else:
            print(f"Skipped: {words[0]} is expected in a 'shared' folder beside the project")
    (folder / "cases.json").write_text(json.dumps(cases), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
