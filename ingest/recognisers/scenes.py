"""Tells what a photo shows, such as tennis or a beach."""

from pathlib import Path
from typing import TYPE_CHECKING

from lpami.ingest.recognisers.registry import LibraryRecogniser
from lpami.runtime.progress import Progress

if TYPE_CHECKING:
    from lpami.recognition.scenes.recogniser import Recogniser


def _load(progress: Progress, labels: str | None = None, model: Path | None = None) -> "Recogniser":
    """`labels` is a vocabulary's text, and `model` a SigLIP folder or a file from `lpami train`."""
    from lpami.recognition.scenes.model_files import open_recogniser

    return open_recogniser(model, labels, progress)


SCENES = LibraryRecogniser(kind="scene", load=_load, options=("labels", "model"))
