"""Words the options in the library's messages by the labels of the dashboard's controls."""

from lpami.model.errors import Option, worded

# Options whose control is not labelled with their name in Python.
_LABELS = {"granularity": "Window", "weekdays": "Days", "estimated": "Include estimated times"}
_LABELS |= {"limits.patterns": "Pattern limit", "limits.seconds": "Time limit", "limits.megabytes": "Memory limit"}


def as_labelled(option: Option) -> str:
    """The label of the option's control, with the value to give it.

    >>> as_labelled(Option("granularity", "day"))
    '“Window: day”'
    """
    label = _LABELS.get(option.name) or option.name.replace("_", " ").capitalize()
    if option.value is None or option.value is True:
        return f"“{label}”"
    values = option.value if isinstance(option.value, list) else [option.value]
    return f"“{label}: {', '.join(map(str, values))}”"


def with_labels(text: str) -> str:
    """A message with its options worded as controls."""
    return worded(text, as_labelled)
