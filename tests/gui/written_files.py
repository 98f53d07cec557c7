"""The random walk's own record of what each file should hold."""

import sys
from collections import deque
from contextlib import contextmanager
from dataclasses import replace
from difflib import ndiff

from pypdf import PdfReader

from messages import Problem
from projects.saving import load_result, project_to_text
from sheets.source import open_source
from tests.office_files import shown_text, squeezed


class WrittenFiles:
    def __init__(self, user):
        self.user = user
        self.waiting = deque()
        # By path: the last write that ended, until it is checked, and from then on the file's bytes.
        self.unchecked, self.checked = {}, {}
        self.may_cancel = None
        self.counts = dict.fromkeys(["asked for", "behind another", "not written", "checked"], 0)
        self.listen()

    def listen(self):
        self.user.commands.exports.done.connect(self._ended)

    def expect(self, path, check):
        """`check(path)` must pass once the write that has just been asked for has ended."""
        self.counts["asked for"] += 1
        self.counts["behind another"] += bool(self.waiting)
        self.waiting.append((path, check))

    @contextmanager
    def ignoring(self):
        """For writes that the caller checks itself."""
        self.user.commands.exports.done.disconnect(self._ended)
        yield
        self.listen()

    def allow_cancelling(self):
        self.may_cancel = self.waiting[0] if self.waiting else None

    def _ended(self, text):
        name = dict(text.values).get("name")
        if name is None:
            return
        write = path, check = self.waiting.popleft()
        assert name == path.name
        if text.text.startswith("Saved"):
            self.unchecked[path] = check
            return
        self.counts["not written"] += 1
        declined = name in "".join(self.user.messages[-1:])
        assert write is self.may_cancel or declined or isinstance(sys.exception(), Problem)

    def verify(self):
        assert not self.waiting
        for path, check in self.unchecked.items():
            check(path)
            self.checked[path] = path.read_bytes()
            self.counts["checked"] += 1
        self.unchecked.clear()
        assert [path for path, content in self.checked.items() if path.read_bytes() != content] == []
        assert not list(self.user.folder.glob("~merilo-*"))


def without_headers(project):
    """A workbook keeps only the headers of the columns that are used."""
    return replace(project, sources=tuple(replace(each, headers=()) for each in project.sources))


def holds_project(state):
    project, rows = state.project, state.table and len(state.table)

    def check(path):
        saved = load_result(open_source(path))
        # As text, since a map's outlines equal only themselves.
        found, wanted = (project_to_text(without_headers(each)) for each in (saved.project, project))
        assert found == wanted, [line for line in ndiff(found.split(), wanted.split()) if line[0] in "+-"]
        assert (saved.table and len(saved.table)) == rows

    return check


def holds_shared(state):
    method, people = state.project.method, state.project.analysis.without_people is not None

    def check(path):
        saved = load_result(open_source(path))
        assert (saved.project.method, saved.project.sources[0].path) == (method, None)
        assert (saved.table is None) == people

    return check


def holds_document(title):
    def check(path):
        if path.suffix == ".pdf":
            assert PdfReader(path).metadata.title.startswith(title)
        else:
            assert squeezed(title) in shown_text(path)

    return check


def holds_rows(path):
    assert open_source(path).sheet_names


def holds_bytes(content):
    def check(path):
        assert path.read_bytes() == content

    return check
