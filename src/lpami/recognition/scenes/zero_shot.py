"""Labels photos by comparing their SigLIP embeddings with those of phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lpami.model.arrays import Floats, Ints, offsets
from lpami.recognition.scenes import vocabulary
from lpami.recognition.scenes.adaptation import adapt, follow_corrections, teach
from lpami.recognition.scenes.recogniser import Feedback, Guesses, Scores, renamed, softmax
from lpami.recognition.scenes.vocabulary import Term
from lpami.recognition.siglip.encoder import SiglipEncoder, forget_phrases

SCALE = 117  # from a cosine to a logit; SigLIP's own, which is also well calibrated on 8-Scenes
NOTHING_FITS = 0.035  # the cosine that every label competes with


@dataclass(frozen=True)
class ZeroShot:
    """The default recogniser, which needs no training."""

    encoder: SiglipEncoder
    terms: Sequence[Term]

    @property
    def labels(self) -> list[str]:
        return [term.label for term in self.terms]

    @property
    def description(self) -> str:
        return f"recognised zero-shot, among {len(self.terms):,} labels"

    @property
    def groups(self) -> dict[str, str | None]:
        return {term.label: term.group for term in self.terms}

    @property
    def identity(self) -> str:
        return repr((self.encoder.name, self.terms, vocabulary.built_in(), vocabulary.not_scenes()))

    def score(self, vectors: Floats) -> Scores:
        """A photo's scores depend a little on the others that are scored with it."""
        scores = screening_scores(self.encoder, vectors) | {"cosines": cosines_with(self.encoder, vectors, self.terms)}
        cosines, best = scores["cosines"], scores["cosines"].max(axis=1)
        is_scene = best > screen(scores, self.labels, best).rival
        adjusted, likeness = cosines.copy(), np.zeros_like(best)
        adjusted[is_scene], likeness[is_scene] = adapt(vectors[is_scene], cosines[is_scene])
        return scores | {"adjusted": adjusted, "likeness": likeness}

    def judge(self, vectors: Floats, scores: Scores, feedback: Feedback) -> Guesses:
        """A photo that no correction relabels, and that resembles no corrected one, keeps its confidence exactly."""
        cosines, labels = renamed(scores["cosines"], self.labels, feedback.renames, np.maximum)
        adjusted, _ = renamed(scores["adjusted"], self.labels, feedback.renames, np.maximum)
        known = len(labels)
        if added := [vocabulary.bare_term(label) for label in sorted(set(feedback.corrections.values()) - {*labels})]:
            by_words = cosines_with(self.encoder, vectors, added)
            cosines, adjusted = np.hstack((cosines, by_words)), np.hstack((adjusted, by_words))
            labels += [term.label for term in added]
        best = cosines.max(axis=1)
        screening = screen(scores, labels, best)
        guesses = _guesses(labels, cosines[:, :known], adjusted[:, :known], screening.rival)
        if not feedback.corrections:
            return guesses.overruled(screening.set_aside, screening.instead)

        corrected = {row: labels.index(label) for row, label in feedback.corrections.items()}
        is_scene, likeness = best > screening.rival, scores["likeness"].copy()
        is_scene[list(corrected)] = True
        drawn, taught, taught_likeness = teach(vectors, cosines, adjusted, is_scene, corrected)
        is_moved = taught.argmax(axis=1) != guesses.chosen[drawn]
        moved = drawn[is_moved]
        likeness[moved] = taught_likeness[is_moved]
        guesses = guesses.overruled(moved, _guesses(labels, cosines[moved], taught[is_moved], screening.rival[moved]))
        followers, columns, sureness = follow_corrections(vectors, cosines, likeness, corrected)
        guesses = guesses.overruled(screening.set_aside, screening.instead)
        return guesses.overruled(followers, Guesses.of(labels, columns, sureness))


def _guesses(labels: Sequence[str], cosines: Floats, adjusted: Floats, rival: Floats) -> Guesses:
    """Company may change a photo's label, but thirty shots of a doubtful thing stay doubtful."""
    by_words = softmax(SCALE * np.column_stack((cosines, rival)))[:, :-1].max(axis=1)
    return Guesses.of(labels, adjusted.argmax(axis=1), np.minimum(by_words, softmax(SCALE * adjusted).max(axis=1)))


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


class Screening(NamedTuple):
    """What `screen` finds."""

    rival: Floats  # for each photo, the cosine that a label must beat
    set_aside: Ints  # the rows that are screenshots, documents and the like
    instead: Guesses  # what those are


def screening_scores(encoder: SiglipEncoder, vectors: Floats) -> dict[str, Floats]:
    """The scores that `screen` reads: the cosine with the best everyday scene, and with each thing that is none."""
    return {
        "everyday": cosines_with(encoder, vectors, vocabulary.built_in()).max(axis=1),
        "not_scenes": cosines_with(encoder, vectors, vocabulary.not_scenes()),
    }


def screen(scores: Scores, labels: Sequence[str], best: Floats | None = None) -> Screening:
    """Find the pictures that are no scenes, unless one of `labels` asks for their sort.

    They must fit that better than any everyday scene, so that a short vocabulary sets no scene aside, and better than
    `best`, which is each one's highest cosine with a label.
    """
    as_scene = scores["everyday"] if best is None else np.maximum(scores["everyday"], best)
    terms, wanted = vocabulary.not_scenes(), {label.casefold().removesuffix("s") for label in labels}
    cosines = np.where([term.label in wanted for term in terms], np.float32(-1), scores["not_scenes"])
    nearest, winner = cosines.max(axis=1), cosines.argmax(axis=1)
    rows = np.flatnonzero((nearest > as_scene) & np.array([term.group == "set aside" for term in terms])[winner])
    sureness = softmax(SCALE * np.column_stack((nearest[rows], as_scene[rows])))[:, 0]
    return Screening(
        rival=np.maximum(np.where(nearest > as_scene, nearest, 0), NOTHING_FITS),
        set_aside=rows,
        instead=Guesses.of([term.label for term in terms], winner[rows], sureness, set_aside=True),
    )
