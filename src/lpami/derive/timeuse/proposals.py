"""Proposes activities for one case, each with its chance and its reasons."""

import numpy as np

from lpami.derive.timeuse.activities import ACTIVITIES, CLASS_OF
from lpami.derive.timeuse.cases import Cases, Clue
from lpami.derive.timeuse.evidence import NEIGHBOURS, PLACES
from lpami.derive.timeuse.personal_model import PersonalModel
from lpami.model.inference import Proposal, Proposals, Reason
from lpami.model.selection import WEEKDAYS

LEAST_FACTOR = 1.2  # of a reason that is worth giving
# How the names of the evidence nodes start, for each thing that a user is told is known.
_NODES_OF = {
    "time": ("hour", "part"),
    "day": ("week",),
    "companion": ("company",),
    "length": ("length", "stop"),
    "way": NEIGHBOURS,
}


def propose(case: Cases, model: PersonalModel, confirmed: list[str]) -> Proposals:
    """Every activity for one case, the likeliest first. A reason is evidence without which it would be less likely."""
    [as_main], [at_all] = model.chances(case)
    known = _described(case)
    factors = {f"{name}: {text}": at_all / model.chances(without(case, name))[1][0] for name, text in known.items()}
    proposals, classes = [], dict.fromkeys(CLASS_OF.values(), 0.0)
    for number in np.argsort(-at_all, kind="stable").tolist():
        activity = ACTIVITIES[number]
        reasons = [Reason(what, round(float(by[number]), 1)) for what, by in factors.items()]
        reasons.sort(key=lambda reason: -reason.factor)
        proposals.append(
            Proposal(
                activity=activity,
                activity_class=CLASS_OF[activity],
                probability=round(float(at_all[number]), 4),
                as_main=round(float(as_main[number]), 4),
                reasons=tuple(reason for reason in reasons if reason.factor >= LEAST_FACTOR),
            )
        )
        classes[CLASS_OF[activity]] += float(as_main[number])
    likeliest_first = sorted(classes, key=classes.__getitem__)[::-1]
    return Proposals(known, proposals, {name: round(classes[name], 4) for name in likeliest_first}, confirmed)


def without(case: Cases, what: str) -> Cases:
    """The case as it would be if one thing were not known: a clue, or the "time", "day", "length" or "way"."""
    hidden = ("place", "length", "stop", *NEIGHBOURS) if what == _source_of_place(case) else _NODES_OF.get(what, ())
    unknown = np.zeros(1, np.int64)
    return Cases(
        {name: unknown if name.startswith(hidden) else values for name, values in case.evidence.items()},
        {name: Clue([""], unknown) if name == what else clue for name, clue in case.clues.items()},
    )


def _source_of_place(case: Cases) -> str:
    """The clue from which the network's place comes."""
    if case.evidence["place"][0] > PLACES.index("elsewhere"):
        return "motion"
    return "place" if case.clues["place"].numbers[0] else "scene"


def _described(case: Cases) -> dict[str, str]:
    """What is known of the case, in words."""
    value = {name: int(values[0]) for name, values in case.evidence.items()}
    known = {}
    if hour := value["hour"]:
        known["time"] = f"{hour - 1:02}:00 to {hour:02}:00"
    if weekday := value["weekday"]:
        known["day"] = WEEKDAYS[weekday - 1].title()
    known |= {name: clue.labels[clue.numbers[0]] for name, clue in case.clues.items() if clue.numbers[0]}
    if length := value["length"]:
        known["length"] = "a few minutes" if length < 5 else "up to an hour" if length < 9 else "over an hour"
    ends = {"from": value.get("origin place"), "on to": value.get("destination place")}
    if way := [f"{words} {PLACES[place]}" for words, place in ends.items() if place]:
        known["way"] = " ".join(way)
    return known
