"""Words the options in the library's messages as they are typed on the command line."""

import shlex
from typing import Any

from lpami.model.errors import Message, Option, worded

# Options whose flag is not their name in Python.
_FLAGS = {"people": "person", "weekdays": "weekday", "hours": "hour", "groups": "group"}
_FLAGS |= {"limits.patterns": "max-patterns", "limits.seconds": "max-seconds", "limits.megabytes": "max-memory"}


def flag_of(name: str) -> str:
    """From an option's name in Python, such as `date_order`, to its flag."""
    return "--" + _FLAGS.get(name, name).replace("_", "-")


def as_typed(option: Option) -> str:
    """The flag with its value, quoted for a shell. It is repeated for each value in a list.

    >>> as_typed(Option("keep_column", ["mood", "my notes"]))
    "--keep-column mood --keep-column 'my notes'"
    >>> as_typed(Option("parameters", {"label": "gym"}))
    '--param label=gym'
    """
    if option.name == "parameters" and isinstance(option.value, dict):
        return " ".join(shlex.join(["--param", f"{name}={value}"]) for name, value in option.value.items())
    if option.value is None or option.value is True:
        return flag_of(option.name)
    values = option.value if isinstance(option.value, list) else [option.value]
    return " ".join(shlex.join([flag_of(option.name), str(value)]) for value in values)


def with_flags(value: Any) -> Any:
    """A message with its options worded as flags; or a copy of lists and dictionaries with all their messages so."""
    if isinstance(value, Message):
        return worded(value, as_typed)
    if isinstance(value, dict):
        return {key: with_flags(each) for key, each in value.items()}
    if isinstance(value, list):
        return [with_flags(each) for each in value]
    return value
