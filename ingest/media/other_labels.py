"""Runs every `PictureRecogniser` on photos. Their answers are kept in the catalogue, as `Photo.other_labels`."""

import json
from collections.abc import Mapping
from pathlib import Path

from lpami.ingest.options import ImportOptions
from lpami.ingest.recognisers.registry import Label, PictureRecogniser
from lpami.recognition.photos.pixels import PhotoFile, UnreadablePhotoError
from lpami.runtime.progress import Progress


def other_labels(
    recogniser: PictureRecogniser,
    files: Mapping[str, Path],
    known: Mapping[str, str],
    options: ImportOptions,
    progress: Progress,
) -> dict[str, str]:
    """The `known` answers, with the recogniser's for each file that has none of its kind. All are by content."""
    answers = {content: json.loads(known.get(content, "{}")) for content in files}
    due = [content for content in files if recogniser.kind not in answers[content]]
    if not due:
        return dict(known)
    model, found = recogniser.open(options.stated(), progress), dict(known)
    for done, content in enumerate(due):
        progress(f"Recognising the {recogniser.kind} of photos", done, len(due))
        try:
            answer = model(PhotoFile(files[content]).decode(recogniser.side).picture)
        except UnreadablePhotoError:  # it has changed since it was read, so the next import will take it
            continue
        label = None
        if isinstance(answer, Label):
            label = [answer.label, None if answer.confidence is None else float(answer.confidence)]
        found[content] = json.dumps(answers[content] | {recogniser.kind: label}, sort_keys=True)
    return found
