"""Gives each English note or message one of Ekman's six emotions, or `neutral`."""

from collections.abc import Callable, Sequence

from lpami.ingest.recognisers.registry import Label, Skipped, TextRecogniser
from lpami.runtime.progress import Progress

_NOT_ENGLISH = Skipped("not in English, so given no emotion")


def _load(progress: Progress) -> Callable[[Sequence[str]], list[Label | Skipped]]:
    from lpami.recognition.emotion.classifier import EmotionRecogniser

    model = EmotionRecogniser(progress)

    def recognise(texts: Sequence[str]) -> list[Label | Skipped]:
        is_english = [model.can_read(text) for text in texts]
        emotions = iter(model.recognise([text for text, english in zip(texts, is_english, strict=True) if english]))
        return [Label(*next(emotions)) if english else _NOT_ENGLISH for english in is_english]

    return recognise


EMOTION = TextRecogniser(
    kind="emotion", load=_load, reads="English text", if_all_skipped="the model reads only English"
)
