"""What Merilo asks when the data do not settle a step."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from messages import Message, Text
from tables.replay import Replay
from tables.steps import Declined, NamePair, Step

# What a row of the result should be. With "any", tables are combined and nothing else is done.
# A "student" is a person whose failed exams must stay in view; `projects.dataset.proposal_for` sees to that.
RowKind: TypeAlias = Literal["person", "student", "unit_period", "institution_year", "any"]
# "required": there is no table until it is answered. "advised": a default stands, and the user should know.
Urgency: TypeAlias = Literal["required", "advised", "optional"]


@dataclass(frozen=True)
class DataAnswer:
    id: str
    label: Text
    # The whole list of steps once this is chosen, since an answer may change an earlier step.
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class DataQuestion:
    # The same files give the same ids, so a script can answer by them.
    id: str
    # With the evidence.
    text: Message
    choices: tuple[DataAnswer, ...]
    urgency: Urgency = "required"
    # For a question about one column.
    column: str | None = None
    # For a question about names: the pairs to accept or correct, with `Proposal.accepting`.
    pairs: tuple[NamePair, ...] = ()


def adding(done: Replay, choice: str, *steps: Step, label: Text | None = None) -> DataAnswer:
    """A choice that adds steps at the end. By default the last of them says what it is."""
    return DataAnswer(choice, label or steps[-1].sentence(done.titles), (*done.steps, *steps))


def declining(done: Replay, question: str, label: Message) -> DataAnswer:
    return adding(done, "no", Declined(question, label))


def changing(done: Replay, index: int, choice: str, label: Text, *steps: Step) -> DataAnswer:
    """A choice that puts these steps in the place of one."""
    return DataAnswer(choice, label, (*done.steps[:index], *steps, *done.steps[index + 1 :]))


def is_declined(done: Replay, topic: str) -> bool:
    return any(isinstance(step, Declined) and step.topic == topic for step in done.steps)
