"""Photos, stories and occasions."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence

import streamlit as st

import lpami
from lpami.api.answers import Occasions
from lpami.dashboard import charts, colours, data, markup
from lpami.dashboard.markup import Html, tag
from lpami.model.stories import Picture, Story, StoryFrame
from lpami.model.wording import counted

MOST_LISTED = 500


def thumbnails(paths: Iterable[str]) -> dict[str, str]:
    """As addresses that hold the picture itself, so that no photo is served to someone who has not logged in."""
    found = data.log().photos.thumbnails(wanted) if (wanted := {*paths}) else {}
    return {path: f"data:image/jpeg;base64,{b64encode(jpeg).decode()}" for path, jpeg in found.items() if jpeg}


def photos(pictures: Sequence[Picture], kind: str = "strip") -> None:
    if images := _images(pictures, thumbnails(picture.path for picture in pictures)):
        st.html(tag(f"div.{kind}", *images))


def show(story: Story, *, across: bool = False) -> None:
    """The opening scenes as prose, and the others as frames: in rows, or `across` in one that scrolls."""
    sources = thumbnails(picture.path for scene in story.scenes for picture in scene.pictures)
    colour = colours.current()
    prose = (tag("p", tag("b", f"{scene.heading}. "), scene.text) for scene in story.scenes if not scene.tiles)
    frames = [_frame(scene, sources, colour) for scene in story.scenes if scene.tiles]
    st.html(tag("div.story", *prose, tag("div.reel" if across else "div.board", *frames)))


def download(view: lpami.View, story: Story) -> None:
    st.download_button(
        "Download the story", lambda: view.story_page(story), "story.html", "text/html", on_click="ignore"
    )


def days(occasions: Occasions, key: str) -> None:
    charts.calendar(occasions.per_day(), "occasions", key)
    rows = occasions.latest(MOST_LISTED)
    if len(rows) < len(occasions):
        markup.muted(f"Showing the latest {len(rows):,} of {counted(len(occasions), 'occasion')}.")
    columns = ["date", "time", *["person"] * (len(occasions.timeline.people) > 1), "visits", "minutes"]
    st.dataframe(rows, column_order=columns, height=min(35 * len(rows) + 38, 283))


def gallery(occasions: Occasions) -> None:
    if pictures := occasions.pictures(36):
        photos(pictures, "gallery")
    else:
        markup.muted("These events have no photos.")


def _images(pictures: Sequence[Picture], sources: Mapping[str, str]) -> list[Html]:
    return [tag("img", src=sources[path], alt=caption, title=caption) for path, caption in pictures if path in sources]


def _frame(scene: StoryFrame, sources: Mapping[str, str], colour: colours.Colours) -> Html:
    tiles = (
        tag("li", tag("span", label), tag("small", note), style=f"--colour:{colour.of(label)}")
        for label, note in scene.tiles
    )
    images = _images(scene.pictures, sources)[:4]
    top = tag("div.collage", *images) if images else tag("ol.tiles", *tiles)
    return tag("article.frame", top, tag("h3", scene.heading), tag("p", scene.text))
