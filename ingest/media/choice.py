"""Which recogniser labels the library. It is remembered, so that all photos speak one vocabulary."""

from dataclasses import dataclass, replace
from pathlib import Path

from lpami.recognition.scenes.model_files import open_recogniser
from lpami.recognition.scenes.recogniser import Recogniser
from lpami.recognition.scenes.vocabulary import read_vocabulary
from lpami.runtime.files import checksum
from lpami.runtime.progress import Progress
from lpami.store.checksums import is_whole, verified_file
from lpami.store.folder import DataFolder
from lpami.store.ledger import MediaLibrary
from lpami.store.media_layers import TRAINED_MODEL, place_model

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
    if not (media := folder.ledger().media):
        return Choice()
    if media.model_batch:
        return Choice(model=folder.batches / media.model_batch / TRAINED_MODEL)
    return Choice(media.vocabulary, Path(media.siglip_folder) if media.siglip_folder else None)


def remembering(choice: Choice, media: MediaLibrary, folder: DataFolder) -> MediaLibrary:
    """The library's record with this choice. A trained model is copied into the store, unless it is there already."""
    if not choice.trained_model:
        siglip = str(choice.model) if choice.model else None
        return replace(media, vocabulary=choice.labels, siglip_folder=siglip, model_checksum=None, model_batch=None)
    new_checksum = checksum(choice.trained_model)
    if new_checksum == media.model_checksum and is_whole(folder.batches / str(media.model_batch)):
        return media
    batch = place_model(folder, choice.trained_model)
    return replace(media, vocabulary=None, siglip_folder=None, model_checksum=new_checksum, model_batch=batch)
