"""Runs the named areas, or all of them, and prints a Markdown table for each."""

import os
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Row, Unavailable


def figure(value: float) -> str:
    return f"{value:.3g}" if abs(value) < 1000 else f"{value:,.0f}"


def line(row: Row) -> str:
    peer = ratio = ""
    if row.theirs is not None:
        peer = f"{row.peer}: {figure(row.theirs)} {row.unit}"
        ratio = f"{row.theirs / row.ours:.2f}" if row.ours else ""
    return f"| {row.work} | {figure(row.ours)} {row.unit} | {peer} | {ratio} | {row.target} |"


def main() -> None:
    # Merilo runs its linear algebra on one thread, so the peers do too.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    # An installed program has its bytecode, so no timed process should have to compile its source.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    areas = sys.argv[1:] or [name for name in modules if name != "__main__"]
    if len(areas) == 1:
        report(areas[0])
        return
    # A process each: a timed command would otherwise inherit the peak memory of the areas before it.
    for area in areas:
        subprocess.run([sys.executable, "-m", "benchmarks", area], check=True)


def report(area: str) -> None:
    run = getattr(import_module(f"benchmarks.{area}"), "run", None)
    if run is None:
        return
    print(f"\n## {area}\n\n| Work | Merilo | Peer | Peer ÷ Merilo | Target |\n|---|---|---|---|---|")
    try:
        for row in run():
            print(line(row), flush=True)
    except Unavailable as reason:
        print(f"\nSkipped the rest: {reason}.")


if __name__ == "__main__":
    main()
