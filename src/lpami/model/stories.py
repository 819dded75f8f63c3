"""A storyboard, as people and programs see it."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Picture(NamedTuple):
    path: str
    caption: str


class Tile(NamedTuple):
    """Stands for a visit, or for a label's visits, whether or not there are photos."""

    label: str
    note: str  # the time, or how many


class StoryFrame(NamedTuple):
    heading: str
    sentences: tuple[str, ...]
    pictures: tuple[Picture, ...] = ()  # in order of time
    tiles: tuple[Tile, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass(frozen=True)
class Story:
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
