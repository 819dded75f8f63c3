"""Reads and checks a file of advice rules."""

import tomllib
from dataclasses import dataclass, field
from datetime import time
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, get_args

from lpami.model.errors import InputError
from lpami.model.labels import tidied
from lpami.model.selection import one_of
from lpami.model.wording import did_you_mean
from lpami.runtime.text_files import decode_text

BUILT_IN = Path(str(files(__package__))) / "advice.toml"
RuleType = Literal["long", "weekly", "late", "lapsed"]


@dataclass(frozen=True)
class Rule:
    """One `[[rule]]` of the file. The comments in advice.toml explain each setting."""

    name: str = ""
    type: str = ""
    say: str = ""
    labels: list[str] = field(default_factory=list)
    twice: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)
    instead: list[str] = field(default_factory=list)
    minutes: float = 60
    hours: float = 4
    days: float = 3
    after: str = "21:30"

    @property
    def minute(self) -> int:
        """The setting `after`, as a minute of the day."""
        return 60 * (clock := time.fromisoformat(self.after.zfill(5))).hour + clock.minute


def read_rules(path: Path) -> list[Rule]:
    """The rules in a TOML file. A mistake in it is an InputError that names the rule.

    >>> read_rules(BUILT_IN)[0].type
    'long'
    """
    try:
        document = tomllib.loads(decode_text(path.read_bytes())[0])
        if document.keys() - {"rule"} or not _are_tables(document.setdefault("rule", [])):
            raise InputError("each rule must begin with the line [[rule]].")
        return [*map(_rule, document["rule"])]
    except (InputError, tomllib.TOMLDecodeError, FileNotFoundError) as error:
        raise InputError(f"Cannot use the rules in {path}: {error}") from error


def _are_tables(rules: object) -> bool:
    return isinstance(rules, list) and all(isinstance(each, dict) for each in rules)


def _rule(given: dict[str, Any]) -> Rule:
    defaults, name = vars(Rule()), given.get("name")
    for key, value in given.items():
        if key not in defaults:
            raise InputError(f"the rule {name!r} has the setting {key!r}. {did_you_mean(key, defaults)}")
        is_number = isinstance(defaults[key], int)
        fits = (
            isinstance(value, int | float) and 0 <= value < 1e6 if is_number else isinstance(value, type(defaults[key]))
        )
        if not fits or (isinstance(value, list) and not all(isinstance(each, str) for each in value)):
            wanted = "a number" if is_number else "a list of labels" if defaults[key] == [] else "text in quotes"
            raise InputError(f"in the rule {name!r}, {key} must be {wanted}.")
    given |= {key: [*map(tidied, value)] for key, value in given.items() if isinstance(value, list)}
    rule = Rule(**given)
    if not (rule.name and rule.say and rule.labels):
        raise InputError(f"the rule {name!r} needs a name, a type, labels and something to say.")
    one_of(rule.type, get_args(RuleType), "type of rule")
    try:
        _ = rule.minute
    except ValueError:
        raise InputError(f'in the rule {name!r}, after must be a time such as "21:30".') from None
    return rule
