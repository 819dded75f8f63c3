"""From encoded texts to Ekman's six emotions, or none. A linear model and a small network vote."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from scipy.special import expit

from lpami.model.arrays import Floats, offsets
from lpami.recognition.emotion.encoder import PAIRS, PIECES, Encoded, TextEncoder
from lpami.recognition.emotion.language import EnglishCheck
from lpami.runtime.machine import on_all_cores
from lpami.runtime.progress import Progress

EMOTIONS = ("anger", "disgust", "fear", "joy", "neutral", "sadness", "surprise")
PARAMETERS = Path(str(files(__package__))) / "parameters.safetensors"
JUDGED_LETTERS = 500  # about as far as the model reads
RARITY = 0.3  # a rare emotion needs a lower chance to be chosen: by this power of how rare it is


@dataclass(frozen=True)
class Classifier:
    """The trained weights that turn an encoded text into the chance of each emotion."""

    arrays: dict[str, Floats]

    def chances(self, encoded: Sequence[Encoded]) -> Floats:
        """Of each emotion by itself, as a text may have several."""
        a = self.arrays
        states = (np.array([each.states for each in encoded]) - a["mean"]) / a["scale"]
        linear = states @ a["states"] + term_matrix(encoded) @ a["terms"] + a["bias"]
        network = np.maximum(states @ a["inner"] + a["inner_bias"], 0) @ a["outer"] + a["outer_bias"]
        return np.asarray(expit(0.65 * linear + 0.35 * network))

    def choose(self, chances: Floats) -> np.ndarray:
        return np.asarray((chances / self.arrays["shares"] ** RARITY).argmax(axis=1))


def term_matrix(encoded: Sequence[Encoded]) -> csr_array:
    """[texts, terms]: a row of unit length for each text, which marks its word pieces and their pairs."""
    counts = [len(each.terms) for each in encoded]
    values = np.repeat(np.power(counts, -0.5, dtype=np.float32), counts)
    return csr_array(
        (values, np.concatenate([e.terms for e in encoded]), offsets(counts)), (len(counts), PIECES + PAIRS)
    )


class EmotionRecogniser:
    """Gives English texts their emotions. Making one downloads the model of text, if that is not here yet."""

    def __init__(self, progress: Progress) -> None:
        self.encoder = TextEncoder(progress)
        self.classifier = Classifier({name: each.astype(np.float32) for name, each in load_file(PARAMETERS).items()})
        self._english = EnglishCheck(self.encoder.has_word)

    def can_read(self, text: str) -> bool:
        """The model calls almost any text in another language neutral, and with confidence."""
        return self._english.passes(text[:JUDGED_LETTERS])

    def recognise(self, texts: Sequence[str]) -> list[tuple[str, float]]:
        """One emotion for each text, with its chance."""
        if not texts:
            return []
        chances = self.classifier.chances([*on_all_cores(self.encoder.encode, texts)])
        return [
            (EMOTIONS[n], round(float(row[n]), 3))
            for n, row in zip(self.classifier.choose(chances), chances, strict=True)
        ]
