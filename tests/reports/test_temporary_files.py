"""Real processes, stopped in the middle of a save."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import main
from reports.files import atomic_write

# `merilo read names.csv -o out/names.xlsx`, which waits for a line just before the file would be renamed.
PAUSED_SAVE = """
import os, signal, sys, main
if hasattr(signal, "SIGHUP"):  # Tests run under nohup would pass it on as ignored.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
os.fsync = lambda _: (print("writing", flush=True), sys.stdin.readline())
sys.exit(main.main(["read", "names.csv", "-o", "out/names.xlsx"]))
"""


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MERILO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHONPATH", str(Path(main.__file__).parent))
    for variable in ("TMPDIR", "TEMP", "TMP"):
        monkeypatch.setenv(variable, str(tmp_path / "system"))
    Path("system").mkdir()
    Path("out").mkdir()
    Path("names.csv").write_text("Name,Score\nAnna Orlova,1\nIvan Belov,2\n")
    return tmp_path / "out"


@contextmanager
def paused_save():
    with subprocess.Popen(
        [sys.executable, "-c", PAUSED_SAVE], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout.readline() == "writing\n"
        assert list(Path("out").glob("~merilo-*.xlsx"))
        yield process


def killed_save():
    with paused_save() as process:
        process.kill()


def save(path):
    with atomic_write(path) as temporary:
        temporary.write_text("other")


def names(folder):
    return sorted(path.name for path in Path(folder).rglob("*") if path.is_file())


def aged(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process with no signal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_termination_leaves_nothing(out, name):
    with paused_save() as process:
        process.send_signal(getattr(signal, name))
        assert process.wait() == -getattr(signal, name)
    assert names(out) == names("system") == names("home") == []


def test_the_next_start_clears_a_killed_save_even_after_its_disk_was_away(out):
    killed_save()
    assert names("system") == []
    away = out.rename("unplugged")
    assert main.main(["--version"]) == 0
    away.rename(out)
    assert main.main(["--version"]) == 0
    assert names(out) == names("home") == []


def test_a_save_to_any_folder_clears_it(out):
    killed_save()
    save("other.txt")
    assert names(out) == []


def test_a_save_to_the_same_folder_clears_it_with_no_data_folder(out):
    Path("home").write_text("not a folder")
    killed_save()
    save(out / "other.txt")
    assert names(out) == ["other.txt"]


def test_another_process_that_is_still_writing_is_left_alone_however_slow(out):
    with paused_save() as process:
        for path in out.iterdir():
            aged(path, 10**7)
        assert main.main(["--version"]) == 0
        save(out / "other.txt")
        process.communicate("\n")
    assert (process.returncode, names(out)) == (0, ["names.xlsx", "other.txt"])


def test_two_saves_of_one_process_leave_each_other_alone(out):
    with atomic_write(out / "first.txt") as temporary:
        temporary.write_text("first")
        aged(temporary, 10**7)
        save(out / "other.txt")
    assert (out / "first.txt").read_text() == "first"


def test_a_file_with_no_lock_goes_once_it_is_idle_and_other_names_never(out):
    for name, age in (("~merilo-0000aaaa.xlsx", 600), ("~merilo-0000bbbb.xlsx", 0), ("~merilo-my.xlsx", 600)):
        (out / name).write_text("names")
        aged(out / name, age)
    save(out / "other.txt")
    assert names(out) == ["other.txt", "~merilo-0000bbbb.xlsx", "~merilo-my.xlsx"]
