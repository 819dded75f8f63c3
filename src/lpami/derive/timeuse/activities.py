"""The activities and their classes. Codes are those of the American Time Use Survey."""

# The 23 commonest second-level activities that are asked about, and the two that are not.
NAMED = {
    101: "sleeping",
    102: "grooming",
    201: "housework",
    202: "cooking",
    205: "gardening",
    206: "caring for pets",
    209: "household management",
    301: "caring for children",
    501: "working",
    701: "shopping",
    1101: "eating",
    1201: "socialising",
    1203: "relaxing",
    1301: "exercising",
    1401: "worship",
    1601: "telephoning",
    1802: "travel for the household",
    1803: "travel for the family",
    1804: "travel for others",
    1805: "commuting",
    1807: "travel to shop",
    1811: "travel to eat",
    1812: "travel for leisure",
    1813: "travel for sport",
    5001: "something unclear",
}
# Each class, and what the rest of it is called.
CLASSES = {
    1: ("personal care", "other personal care"),
    2: ("household", "other chores"),
    3: ("family care", "other family care"),
    4: ("helping others", "helping others"),
    5: ("work", "other work"),
    6: ("education", "studying"),
    7: ("shopping", "shopping"),
    8: ("services", "using services"),
    9: ("home services", "using home services"),
    10: ("civic duties", "civic duties"),
    11: ("eating", "eating"),
    12: ("leisure", "going out"),
    13: ("sport", "watching sport"),
    14: ("religion", "worship"),
    15: ("volunteering", "volunteering"),
    16: ("telephone", "telephoning"),
    18: ("travel", "other travel"),
    50: ("unclear", "something unclear"),
}
CLASS_OF = {name: CLASSES[code // 100][0] for code, name in NAMED.items()} | {
    rest: name for name, rest in CLASSES.values()
}
ACTIVITIES = tuple(CLASS_OF)


def activity_of(code: int) -> str:
    """The one of ACTIVITIES that a second-level code of the survey belongs to."""
    return NAMED.get(code) or CLASSES[code // 100][1]
