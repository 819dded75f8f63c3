"""Which recogniser labels the library. It is remembered, so that all photos speak one vocabulary."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lpami.recognition.scenes.model_files import open_recogniser
from lpami.recognition.scenes.recogniser import Recogniser
from lpami.recognition.scenes.vocabulary import read_vocabulary
from lpami.runtime.progress import Progress
from lpami.store.checksums import verified_file
from lpami.store.folder import DataFolder
from lpami.store.ledger import PHOTOS
from lpami.store.photo_library import TRAINED_MODEL

DEFAULT = Path("default")  # as --labels or --model: go back to the built-in one


@dataclass(frozen=True)
class Choice:
    labels: str | None = None  # a vocabulary's text
    model: Path | None = None

    @property
    def trained_model(self) -> Path | None:
        return self.model if self.model and not self.model.is_dir() else None

    def open(self, progress: Progress) -> Recogniser:
        if self.model and self.model.name == TRAINED_MODEL:  # the library's own copy
            verified_file(self.model.parent, TRAINED_MODEL)
        return open_recogniser(self.model, self.labels, progress)

    def to_options(self) -> dict[str, Any]:
        """A trained model is copied into the batch, so only its hash is recorded."""
        from lpami.ingest.sources import content_hash

        if self.trained_model:
            return {"trained": content_hash(self.trained_model)}
        return {"labels": self.labels, "siglip": self.model and str(self.model)}

    def changed_by(self, labels: Path | None, model: Path | None) -> "Choice":
        """New labels replace a trained model, and a trained model the labels."""
        new = Choice(
            None if labels in (None, DEFAULT) else read_vocabulary(labels),
            None if model in (None, DEFAULT) else model.resolve(),
        )
        return Choice(
            new.labels if labels or new.trained_model else self.labels,
            new.model if model or (labels and self.trained_model) else self.model,
        )


def remembered_choice(folder: DataFolder) -> Choice:
    entry = folder.ledger().entry_for(PHOTOS)
    if entry is None:
        return Choice()
    if "trained" in entry.options:
        return Choice(model=folder.batches / entry.batch / TRAINED_MODEL)
    return Choice(entry.options["labels"], Path(entry.options["siglip"]) if entry.options["siglip"] else None)
