"""What the benchmarks share: a row of results, a stopwatch, and a way to run R."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parents[2] / "shared" / "data"


@dataclass(frozen=True)
class Row:
    """Our figure, beside a peer's from the same run where there is one."""

    work: str
    ours: float
    unit: str = "s"
    peer: str = ""
    theirs: float | None = None
    target: str = ""


class Unavailable(Exception):
    """A peer or a data file is not on this machine. The rest of that area is skipped."""


def seconds(work: Callable[[], object], *, repeats: int = 5, warm_up: bool = True) -> float:
    """Median processor time, which other work on the machine disturbs less than the clock."""
    if warm_up:
        work()
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def run_r(script: str, *arguments: object) -> list[float]:
    """Run R code, which finds `arguments` in `commandArgs(TRUE)`, and return the numbers that it prints."""
    program = shutil.which("Rscript")
    if program is None:
        raise Unavailable("Rscript is not on PATH")
    command = [program, "-", *map(str, arguments)]
    done = subprocess.run(command, input=script, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return [float(word) for word in done.stdout.split()]


def real_file(relative: str) -> Path:
    if not (DATA / relative).exists():
        raise Unavailable(f"{relative} is not in a 'shared/data' folder beside the project")
    return DATA / relative
