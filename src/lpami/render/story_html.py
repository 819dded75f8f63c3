"""A story as one page that needs nothing else. It holds thumbnails, and no paths, coordinates or metadata."""

from base64 import b64encode
from collections.abc import Callable
from html import escape

from lpami.model.stories import Story, StoryFrame

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
:root { color-scheme: light dark; --accent: #3b82f6; --line: #8884; }
body { font: 17px/1.6 system-ui, sans-serif; max-width: 46rem; margin: 3rem auto; padding: 0 1.25rem;
  overflow-wrap: anywhere; }
h1 { font-size: 2rem; line-height: 1.2; margin-bottom: 2rem; }
h2 { font-size: 1.05rem; margin: 0; }
p { margin: 0.3rem 0 0; }
section { position: relative; border-left: 2px solid var(--line); padding: 0 0 1.8rem 1.4rem; }
section::before { content: ""; position: absolute; left: -7px; top: 0.5rem;
  border: 6px solid var(--accent); border-radius: 50%; }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(9.5rem, 1fr));
  gap: 0.7rem; margin-top: 0.8rem; }
ul { display: flex; flex-wrap: wrap; gap: 0.4rem; margin: 0.7rem 0 0; padding: 0; list-style: none; }
li { padding: 0.1rem 0.8rem; border-radius: 1rem; background: #3b82f622; }
small { opacity: 0.7; }
figure { margin: 0; }
img { width: 100%; aspect-ratio: 4 / 3; object-fit: cover; border-radius: 8px; display: block; }
figcaption { font-size: 0.78rem; opacity: 0.75; }
"""


def story_html(story: Story, thumbnail: Callable[[str], bytes | None]) -> str:
    """A story's whole page. `thumbnail` gives the JPEG for a photo's path, or None if there is none."""
    sections = "\n".join(_section(frame, thumbnail) for frame in story.scenes)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(story.title)}</title>
<style>{_STYLE}</style>
<h1>{escape(story.title)}</h1>
{sections}
</html>
"""


def _section(frame: StoryFrame, thumbnail: Callable[[str], bytes | None]) -> str:
    figures = "".join(
        f'<figure><img src="data:image/jpeg;base64,{b64encode(jpeg).decode()}" alt="{escape(caption)}">'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
        for path, caption in frame.pictures
        if (jpeg := thumbnail(path))
    )
    tiles = "".join(f"<li>{escape(label)} <small>{escape(note)}</small></li>" for label, note in frame.tiles)
    gallery = ""
    if figures:
        gallery = f'<div class="pictures">{figures}</div>'
    elif tiles:
        gallery = f"<ul>{tiles}</ul>"
    return f"<section><h2>{escape(frame.heading)}</h2><p>{escape(frame.text)}</p>{gallery}</section>"
