"""Labels photos by comparing their SigLIP embeddings with those of phrases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lpami.model.arrays import Floats, offsets
from lpami.model.photos import Guess
from lpami.recognition.scenes import vocabulary
from lpami.recognition.scenes.adaptation import adapt, follow_corrections
from lpami.recognition.scenes.recogniser import Lessons, guess, renamed, softmax
from lpami.recognition.scenes.vocabulary import Term
from lpami.recognition.siglip.encoder import SiglipEncoder, forget_phrases

SCALE = 117  # from a cosine to a logit; SigLIP's own, which is also well calibrated on 8-Scenes
NOTHING_FITS = 0.035  # the cosine that every label competes with


@dataclass(frozen=True)
class ZeroShot:
    encoder: SiglipEncoder
    terms: Sequence[Term]

    @property
    def labels(self) -> list[str]:
        return [term.label for term in self.terms]

    @property
    def description(self) -> str:
        return f"recognised zero-shot, among {len(self.terms):,} labels"

    def judge(self, vectors: Floats, lessons: Lessons) -> list[Guess]:
        """A photo's label depends a little on the others that are judged with it."""
        known = {lessons.renames.get(term.label, term.label) for term in self.terms}
        added = [vocabulary.bare_term(label) for label in sorted(set(lessons.corrections.values()) - known)]
        cosines, labels = renamed(
            cosines_with(self.encoder, vectors, self.terms), self.labels, lessons.renames, np.maximum
        )
        if added:
            cosines = np.hstack((cosines, cosines_with(self.encoder, vectors, added)))
            labels += [term.label for term in added]
        best = cosines.max(axis=1)
        rival, set_aside = screen(self.encoder, vectors, labels, best)
        by_words = softmax(SCALE * np.column_stack((cosines, rival)))[:, :-1].max(axis=1)

        corrected = {row: labels.index(label) for row, label in lessons.corrections.items()}
        scenes = np.union1d(np.flatnonzero(best > rival), list(corrected)).astype(np.int64)
        adjusted, likeness = cosines.copy(), np.zeros_like(cosines)
        among_scenes = {int(np.searchsorted(scenes, row)): column for row, column in corrected.items()}
        adjusted[scenes], likeness[scenes] = adapt(vectors[scenes], cosines[scenes], among_scenes)
        chosen = adjusted.argmax(axis=1)
        # Company may change a photo's label, but thirty shots of a doubtful thing stay doubtful.
        confidence = np.minimum(by_words, softmax(SCALE * adjusted).max(axis=1))
        guesses = [
            set_aside.get(row) or guess(labels[column], sureness)
            for row, (column, sureness) in enumerate(zip(chosen.tolist(), confidence.tolist(), strict=True))
        ]
        taught, sureness = follow_corrections(vectors, cosines, likeness[np.arange(len(vectors)), chosen], corrected)
        for row in np.flatnonzero(taught >= 0).tolist():
            guesses[row] = guess(labels[taught[row]], float(sureness[row]))
        return guesses


def forget_own_labels() -> None:
    """Leave only the built-in labels in the machine's cache. Any that is still in use is learnt again."""
    terms = (*vocabulary.built_in(), *vocabulary.not_scenes())
    forget_phrases(but=(phrase for term in terms for wordings in term.meanings for phrase in wordings))


def cosines_with(encoder: SiglipEncoder, vectors: Floats, terms: Sequence[Term]) -> Floats:
    """[photos, terms]: the cosine with each term's nearest meaning."""
    meanings = [wordings for term in terms for wordings in term.meanings]
    phrases = encoder.encode_phrases([phrase for wordings in meanings for phrase in wordings])
    summed = np.add.reduceat(phrases, offsets([len(wordings) for wordings in meanings])[:-1])
    cosines = vectors @ (summed / np.linalg.norm(summed, axis=1, keepdims=True)).T
    return np.maximum.reduceat(cosines, offsets([len(term.meanings) for term in terms])[:-1], axis=1)


def screen(
    encoder: SiglipEncoder, vectors: Floats, labels: Sequence[str], best: Floats | None = None
) -> tuple[Floats, dict[int, Guess]]:
    """The cosine that a label must beat, and the rows that are screenshots, documents and the like.

    Those must fit better than any everyday scene does, so that a short vocabulary sets no scene aside.
    """
    as_scene = cosines_with(encoder, vectors, vocabulary.built_in()).max(axis=1)
    as_scene = as_scene if best is None else np.maximum(as_scene, best)
    wanted = {label.casefold().removesuffix("s") for label in labels}
    terms = [term for term in vocabulary.not_scenes() if term.label not in wanted]
    if not terms:
        return np.full_like(as_scene, NOTHING_FITS), {}
    cosines = cosines_with(encoder, vectors, terms)
    nearest, winner = cosines.max(axis=1), cosines.argmax(axis=1)
    sureness = softmax(SCALE * np.column_stack((nearest, as_scene)))[:, 0]
    set_aside = {
        row: Guess(terms[winner[row]].label, round(float(sureness[row]), 3), "set_aside")
        for row in np.flatnonzero(nearest > as_scene).tolist()
        if terms[winner[row]].group == "set aside"
    }
    return np.maximum(np.where(nearest > as_scene, nearest, 0), NOTHING_FITS), set_aside
