"""Which vocabulary or model labels the library. It is remembered, so that all photos get their labels from one list."""

from dataclasses import dataclass, replace
from pathlib import Path

from lpami.ingest.recognisers.registry import library_recogniser
from lpami.recognition.scenes.recogniser import Recogniser
from lpami.recognition.scenes.vocabulary import read_vocabulary
from lpami.runtime.files import checksum
from lpami.runtime.progress import Progress
from lpami.store.checksums import is_whole, verified_file
from lpami.store.folder import DataFolder
from lpami.store.ledger import MediaLibrary
from lpami.store.media_layers import TRAINED_MODEL, place_model

DEFAULT = Path("default")  # as the option `labels` or `model`: go back to the built-in one


@dataclass(frozen=True)
class RecogniserChoice:
    """With neither field, it is the built-in recogniser."""

    vocabulary: str | None = None  # the text of a list of labels
    model: Path | None = None  # a SigLIP folder, or a file from `lpami train`

    @property
    def trained_model(self) -> Path | None:
        return self.model if self.model and not self.model.is_dir() else None

    def open(self, progress: Progress) -> Recogniser:
        """The recogniser. It loads no network until a picture or a new label must be encoded."""
        if self.model and self.model.name == TRAINED_MODEL:  # the library's own copy
            verified_file(self.model.parent, TRAINED_MODEL)
        return library_recogniser().open({"labels": self.vocabulary, "model": self.model}, progress)

    def changed_by(self, labels: Path | None, model: Path | None) -> "RecogniserChoice":
        """The choice after these options. Labels replace a trained model, and such a model the labels."""
        new = RecogniserChoice(
            None if labels in (None, DEFAULT) else read_vocabulary(labels),
            None if model in (None, DEFAULT) else model.resolve(),
        )
        return RecogniserChoice(
            new.vocabulary if labels or new.trained_model else self.vocabulary,
            new.model if model or (labels and self.trained_model) else self.model,
        )

    def recorded_in(self, media: MediaLibrary, folder: DataFolder) -> MediaLibrary:
        """The library's record with this choice. A trained model is copied into the store, unless it is there."""
        plain = MediaLibrary(media.layers, media.roots)
        if not self.trained_model:
            return replace(plain, vocabulary=self.vocabulary, siglip_folder=str(self.model) if self.model else None)
        new_checksum = checksum(self.trained_model)
        if new_checksum == media.model_checksum and is_whole(folder.batches / str(media.model_batch)):
            return media
        return replace(plain, model_checksum=new_checksum, model_batch=place_model(folder, self.trained_model))


def remembered_choice(folder: DataFolder) -> RecogniserChoice:
    """The one that the library's photos were last labelled with."""
    if not (media := folder.ledger().media):
        return RecogniserChoice()
    if media.model_batch:
        return RecogniserChoice(model=folder.batches / media.model_batch / TRAINED_MODEL)
    return RecogniserChoice(media.vocabulary, Path(media.siglip_folder) if media.siglip_folder else None)
