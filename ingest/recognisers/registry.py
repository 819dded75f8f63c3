"""What a recogniser is, and the list of them all.

To add one, put a file in this folder that makes a `TextRecogniser`, a `MotionRecogniser` or a `PictureRecogniser`.
An import runs every recogniser that takes what its files hold. All these files are loaded to print `--help`, so each
imports its model and any heavy library inside `load`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from lpami.ingest.discovery import declared_in
from lpami.model.events import Kind
from lpami.model.sensing import SensedEvent
from lpami.runtime.progress import Progress, silent

if TYPE_CHECKING:
    from PIL.Image import Image  # noqa: F401

    from lpami.recognition.motion.windows import Windows
    from lpami.recognition.scenes.recogniser import Recogniser as PictureModel  # noqa: F401

Model = TypeVar("Model")


class Label(NamedTuple):
    """What a recogniser makes of a text or a picture, and how sure it is, from 0 to 1."""

    label: str
    confidence: float | None = None


class Skipped(NamedTuple):
    """Why a recogniser gives no label. For a text it is stored as the row's reason, so it must not quote the text."""

    reason: str


@dataclass(frozen=True, kw_only=True)
class Recogniser(Generic[Model]):
    """`load` is called with a `Progress`, and with those of its `options` that have a value as keywords."""

    kind: Kind  # of the events that it gives
    load: Callable[..., Model]
    options: tuple[str, ...] = ()  # names from `ImportOptions`

    def open(self, stated: Mapping[str, Any], progress: Progress = silent) -> Model:
        """Load its model, with those of the stated options that are its own."""
        return self.load(progress, **{name: stated[name] for name in self.options if stated.get(name) is not None})


@dataclass(frozen=True, kw_only=True)
class TextRecogniser(Recogniser[Callable[[Sequence[str]], Sequence[Label | Skipped]]]):
    """It takes a person's own notes and messages. Its model is a function that gives one answer for each text."""

    reads: str = "text"  # for the report, as in "The emotion of each English text was recognised"
    if_all_skipped: str = "the recogniser skips them all"  # for the error


@dataclass(frozen=True, kw_only=True)
class MotionRecogniser(Recogniser["Callable[[Windows], Sequence[SensedEvent]]"]):
    """It takes an accelerometer's samples, cut into windows. Its model is a function from those to events."""

    # The file that the option `model` stands for, if that is one of this recogniser's.
    find_model: Callable[[Path], Path | None] = lambda _: None


@dataclass(frozen=True, kw_only=True)
class PictureRecogniser(Recogniser["Callable[[Image], Label | Skipped]"]):
    """It takes photos, each once. Its model is a function from one to an answer, which becomes an event at its time."""

    side: int = 256  # pixels. A picture may be shrunk, but not below this on its shorter side


@dataclass(frozen=True, kw_only=True)
class LibraryRecogniser(Recogniser["PictureModel"]):
    """The one recogniser that gives each photo the label that the user sees and corrects.

    Its model encodes each photo as a vector, which is cached, and judges all the vectors together.
    """


Taking = TypeVar("Taking", bound=Recogniser[Any])


def recognisers(taking: type[Taking]) -> list[Taking]:
    """Those of one class, in order of their files' names.

    >>> [each.kind for each in recognisers(TextRecogniser)]
    ['emotion']
    """
    return declared_in(__package__, taking)


def library_recogniser() -> LibraryRecogniser:
    """The one that gives each photo its own label."""
    [only] = recognisers(LibraryRecogniser)
    return only


def recognise_motion(windows: "Windows", stated: Mapping[str, Any]) -> list[SensedEvent]:
    """The events that all the recognisers of motion find in one recording. `stated` holds the import's options."""
    found = ((each.kind, each.open(stated)(windows)) for each in recognisers(MotionRecogniser))
    return [event._replace(kind=kind) for kind, events in found for event in events]
