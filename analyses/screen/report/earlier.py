"""Says whether the people of earlier files are in the list."""

from collections.abc import Iterator

import numpy as np

from analyses.screen.report.view import View
from messages import Message, msg


def about_earlier_files(view: View) -> Iterator[Message]:
    everyone, listed = view.model.people, view.people
    if everyone is None or listed is None or (earlier := everyone.earlier) is None:
        return
    if listed.earlier is None:
        yield msg("The list is drawn from all the files together.")
        return
    ruled, count = everyone.urgency > 0, len(np.unique(everyone.persons[earlier]))
    yield msg(
        "The list is drawn from the latest data only. The people of the earlier files ({count:,}) serve only "
        "to teach and test the model.",
        count=count,
    )
    if missed := len(np.setdiff1d(everyone.persons[ruled & earlier], everyone.persons[ruled & ~earlier])):
        yield msg(
            "People who met an always-invite rule only in the earlier files are not invited for it: "
            "{count:,}.",
            count=missed,
        )
