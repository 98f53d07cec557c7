"""What is typed for one unit outlasts a look at another."""

import pytest

from gui.shell.self_check import settle
from tables.steps import NewName, Rename


@pytest.mark.parametrize("method", ["audit", "index"])
def test_the_target_and_what_if_values_return_with_their_unit_and_year(user, method):
    user.example(method)
    session = user.session

    def typed_after(name, value):
        session.ask(name, value)
        settle()
        return session.result.project.question.target_place, session.result.project.question.what_if

    ours, other = user.report.domains["focus"][10:12]
    typed_after("focus", ours)
    part, slider = next(iter(user.report.domains["what_if"].items()))
    typed_after("target_place", 3)
    typed = typed_after("what_if", ((part, slider.high),))
    assert typed_after("focus", other) == (None, ())
    assert typed_after("focus", ours) == typed
    if method == "index":
        earliest, *_, latest = user.report.domains["at"]
        assert typed_after("at", earliest) == (3, ())
        assert typed_after("at", latest) == typed
    typed_after("focus", other)
    session.change_steps((*session.state.project.steps, Rename((NewName(part, "New"),))))
    settle()
    assert typed_after("focus", ours) == (3, (("New", slider.high),))
