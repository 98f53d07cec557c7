"""Starts Merilo: the window with no command, a batch run with one."""

import os
import sys
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    # The matrices are small, so more threads only add waiting. It must be set before numpy loads.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")

    from reports.temporary_files import clear_abandoned_saves, cleared_on_termination

    clear_abandoned_saves()
    with cleared_on_termination():
        return _run(arguments)


def _run(arguments: list[str]) -> int:
    from cli.commands import is_batch_call

    if is_batch_call(arguments):
        from cli.app import run as run_command
        from cli.process import tune_for_one_command

        tune_for_one_command()
        return run_command(arguments)
    from gui.shell.app import run as run_window

    return run_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
