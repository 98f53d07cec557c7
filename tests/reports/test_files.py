import errno
import os
import sys
from pathlib import Path

import pytest

from messages import Problem
from reports.files import atomic_write


def refusal(path, protected=()):
    with pytest.raises(Problem) as caught, atomic_write(path, protected) as temporary:
        temporary.write_text("new")
    return caught.value.code


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "Отчёт 1.pdf"
    path.write_text("old")
    return path


def test_the_file_appears_only_when_it_is_whole(old):
    with atomic_write(old) as temporary:
        temporary.write_text("new")
        assert (old.read_text(), temporary.suffix, temporary.parent) == ("old", ".pdf", old.parent)
    assert (old.read_text(), list(old.parent.iterdir())) == ("new", [old])


def test_a_bug_while_writing_leaves_the_old_file(old):
    with pytest.raises(ZeroDivisionError), atomic_write(old) as temporary:
        temporary.write_text(str(1 / 0))
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_a_file_that_excel_has_open(old, monkeypatch):
    def locked(self, target):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(Path, "replace", locked)
    assert refusal(old) == "file_locked"
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_a_missing_folder_or_a_folder_as_target(tmp_path):
    assert refusal(tmp_path / "gone" / "a.xlsx") == "no_such_folder"
    assert refusal(tmp_path) == "cannot_write"
    assert refusal(tmp_path / ("long" * 100)) == "cannot_write"


def test_the_source_is_refused_by_any_spelling(old, monkeypatch):
    monkeypatch.chdir(old.parent)
    Path("inner").mkdir()
    os.link(old, "hard.pdf")
    spellings = [old.name, f"./inner/../{old.name}", "hard.pdf"]
    if sys.platform == "win32":
        spellings.append(old.name.upper())
    else:
        Path("soft.pdf").symlink_to(old)
        spellings.append("soft.pdf")
    for spelling in spellings:
        assert refusal(spelling, [None, "gone.csv", old]) == "source_protected"
    assert old.read_text() == "old"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_private_file_stays_private(old):
    old.chmod(0o600)
    with atomic_write(old) as temporary:
        temporary.write_text("new")
    assert old.stat().st_mode & 0o777 == 0o600
