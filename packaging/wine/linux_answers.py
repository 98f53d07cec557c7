"""Runs the batch commands on Linux, and leaves their input and answers in a folder for check_in_wine.py."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[2]
REAL_FILES = PROJECT.parent / "shared/data"
CALLS = (
    "audit rankings/the_2024.csv",
    "curve grades/openintro_satgpa.csv --input sat_sum --outcome fy_gpa --factors sex",
    "screen surveys/uci_student_por.csv --outcomes G1 G2 G3 --group Семья Medu Fedu famsup famrel internet"
    " --group Учёба studytime failures higher paid traveltime --group Алкоголь Dalc Walc"
    " --lower-is-better failures traveltime Dalc Walc",
    "index panels/world_happiness_panel.xls --lower-is-better 'Perceptions of corruption' 'Negative affect'",
    "read messy/regions_2011_cp1251.csv",
    "read messy/migration_2016.xls",
    "read rankings/forbes_russia_2022.xlsx",
)


def merilo(*arguments: str | Path) -> bytes:
    command = [sys.executable, PROJECT / "main.py", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=600).stdout


def case(command: str, file: Path, options: list[str]) -> dict[str, object]:
    options = [*options, "--json", "--lang", "ru"]
    answer = json.loads(merilo(command, file, *options))
    reseeded = json.loads(merilo(command, file, *options, "--seed", "2")) if command == "screen" else None
    return {"command": command, "file": file.name, "options": options, "answer": answer, "reseeded": reseeded}


def main(folder: Path) -> None:
    example = folder / "Пример.xlsx"
    merilo("example", "audit", "-o", example, "--lang", "ru")
    cases = [case("audit", example, [])]
    for command, name, *options in map(shlex.split, CALLS):
        source = REAL_FILES / name
        if source.exists():
            cases.append(case(command, shutil.copyfile(source, folder / f"Данные {source.name}"), options))
        else:
            print(
                f"Skipped: {name} is third-party material, expected in a 'shared' folder beside the project"
            )
    (folder / "cases.json").write_text(json.dumps(cases), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
