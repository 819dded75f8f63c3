"""A story: a title, and frames that each have some sentences with photos or tiles."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Picture(NamedTuple):
    """A photo in a story."""

    path: str
    caption: str


class Tile(NamedTuple):
    """A small box that stands for a visit, or for a label's visits, whether or not there are photos."""

    label: str
    note: str  # the time, or how many


class StoryFrame(NamedTuple):
    """One part of a story, such as a day, a month or an occasion."""

    heading: str
    sentences: tuple[str, ...]
    pictures: tuple[Picture, ...] = ()  # in order of time
    tiles: tuple[Tile, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass(frozen=True)
class Story:
    """A title and its frames, which JSON calls `scenes`."""

    title: str
    scenes: tuple[StoryFrame, ...]

    def __str__(self) -> str:
        return "\n\n".join([self.title, *(f"{scene.heading}\n{scene.text}" for scene in self.scenes)])

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "text": str(self),
            "scenes": [
                {"heading": scene.heading, "text": scene.text, "photos": [picture.path for picture in scene.pictures]}
                for scene in self.scenes
            ],
        }
