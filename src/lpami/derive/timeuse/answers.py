"""Proposes activities for one case with the reasons, and finds them all through a life."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lpami.derive.timeuse.activities import ACTIVITIES, CLASS_OF
from lpami.derive.timeuse.cases import Cases, Observations
from lpami.derive.timeuse.evidence import NEIGHBOURS, PLACES
from lpami.derive.timeuse.model import Model
from lpami.model.inference import Lesson, Proposal, Proposals, Reason
from lpami.model.selection import WEEKDAYS

TELLING = 1.2  # a reason's factor


def taught(life: Observations, lessons: Sequence[Lesson]) -> Model:
    """Each teaches as an interval and as a moment, since it is moments that are asked about later."""
    examples = []
    for lesson in lessons:
        start, end = (np.array([time]) for time in lesson.local_times)
        examples += [
            (life.cases(start, end, lesson.said, as_moments=flag), [lesson.activities]) for flag in (True, False)
        ]
    return Model(examples)


def propose(case: Cases, model: Model, confirmed: list[str]) -> Proposals:
    """A reason is a piece of evidence without which the activity would be less likely."""
    [main], [at_all] = model.chances(case)
    known = _described(case)
    factors = {f"{name}: {text}": at_all / model.chances(without(case, name))[1][0] for name, text in known.items()}
    proposals, classes = [], dict.fromkeys(CLASS_OF.values(), 0.0)
    for number in np.argsort(-at_all, kind="stable").tolist():
        name, reasons = ACTIVITIES[number], (Reason(what, round(float(by[number]), 1)) for what, by in factors.items())
        telling = sorted((reason for reason in reasons if reason.factor >= TELLING), key=lambda reason: -reason.factor)
        proposals.append(
            Proposal(
                name, CLASS_OF[name], round(float(at_all[number]), 4), round(float(main[number]), 4), tuple(telling)
            )
        )
        classes[CLASS_OF[name]] += float(main[number])
    return Proposals(
        known,
        proposals,
        {name: round(classes[name], 4) for name in sorted(classes, key=classes.__getitem__)[::-1]},
        confirmed,
    )


def without(case: Cases, what: str) -> Cases:
    nodes = {
        "time": ("hour", "part"),
        "day": ("week",),
        "companion": ("company",),
        "length": ("length", "stop"),
        "way": NEIGHBOURS,
    }
    hidden = nodes.get(what, ())
    if what == (
        "motion"
        if case.evidence["place"][0] > PLACES.index("elsewhere")
        else "place"
        if case.clues["place"][0]
        else "scene"
    ):
        hidden = ("place", "length", "stop", *NEIGHBOURS)
    evidence = {name: values * (not name.startswith(hidden)) for name, values in case.evidence.items()}
    return replace(
        case, evidence=evidence, clues=case.clues | ({what: np.array([""], object)} if what in case.clues else {})
    )


def _described(case: Cases) -> dict[str, str]:
    of = {name: int(values[0]) for name, values in case.evidence.items()}
    origin, destination = (PLACES[of.get(f"{end} place", 0)] for end in ("origin", "destination"))
    known = {
        "time": f"{of['hour'] - 1:02}:00 to {of['hour']:02}:00" * bool(of["hour"]),
        "day": WEEKDAYS[of["weekday"] - 1].title() * bool(of["weekday"]),
        **{kind: labels[0] for kind, labels in case.clues.items()},
        "length": ("a few minutes" if of["length"] < 5 else "up to an hour" if of["length"] < 9 else "over an hour")
        * bool(of["length"]),
        "way": (f"from {origin} " * bool(origin) + f"on to {destination}" * bool(destination)).strip(),
    }
    return {name: text for name, text in known.items() if text}
