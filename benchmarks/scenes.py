"""Accuracy on 8-Scenes, and what adaptation and corrections add: python -m benchmarks.scenes SCENES8

SCENES8 holds `train` and `test`, each with one sub-folder per class.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import lpami
from lpami.recognition.scenes import vocabulary
from lpami.recognition.scenes.forest import TREES
from lpami.recognition.scenes.glac import GlacEncoder
from lpami.recognition.scenes.model_files import open_siglip
from lpami.recognition.scenes.recogniser import Encoder, Feedback, encode_files, recognise
from lpami.recognition.scenes.zero_shot import ZeroShot, cosines_with
from lpami.runtime.progress import silent

TRIALS = 10


def encoded(folder: Path, encoder: Encoder) -> tuple[np.ndarray, np.ndarray]:
    files = sorted(folder.glob("*/*.jpg"))
    return np.stack(list(encode_files(files, encoder, silent))), np.array([file.parent.name for file in files])


def trained(scenes: Path) -> None:
    from sklearn.ensemble import ExtraTreesClassifier

    with tempfile.TemporaryDirectory() as folder:
        for method in ("glac", "embedding"):
            model = lpami.train(scenes / "train", Path(folder, method), method=method).model
            print(f"trained, {method}: {lpami.evaluate(scenes / 'test', model=model).accuracy:.1%}")
    trees = ExtraTreesClassifier(TREES, random_state=0, n_jobs=-1).fit(*encoded(scenes / "train", GlacEncoder()))
    print(f"extra-trees on unprojected GLAC: {trees.score(*encoded(scenes / 'test', GlacEncoder())):.1%}")


def zero_shot(scenes: Path) -> None:
    encoder = open_siglip(None, silent)
    vectors, truth = encoded(scenes / "test", encoder)
    names = np.unique(truth)
    recogniser = ZeroShot(encoder, [vocabulary.bare_term(name) for name in names.tolist()])

    def labels(judge: ZeroShot, corrections: dict[int, str]) -> np.ndarray:
        return np.array([guess.label for guess in recognise(judge, vectors, Feedback(corrections))])

    guesses = recognise(recogniser, vectors)
    right = labels(recogniser, {}) == truth
    alone = names[cosines_with(encoder, vectors, recogniser.terms).argmax(axis=1)] == truth
    print(f"zero-shot with the class names: {right.mean():.1%}; each photo judged alone: {alone.mean():.1%}")
    confidence = np.array([guess.confidence for guess in guesses])
    for low, high in ((0, 0.35), (0.35, 0.6), (0.6, 0.8), (0.8, 0.95), (0.95, 1.01)):
        band = (confidence >= low) & (confidence < high)
        print(f"  confidence from {low}: {band.sum()} photos, {right[band].mean():.0%} right")

    lifestyle = ZeroShot(encoder, vocabulary.built_in())
    verdicts = [guess.verdict for guess in recognise(lifestyle, vectors)]
    print(f"default vocabulary: {verdicts.count('unsure')} unsure and {verdicts.count('set_aside')} set aside")
    random, gains, found, precision = np.random.default_rng(1), [], [], []
    for _ in range(TRIALS):
        wrong = random.choice(np.flatnonzero(~right), 5, replace=False).tolist()
        change = (labels(recogniser, {row: str(truth[row]) for row in wrong}) == truth) * 1 - right
        gains.append(np.delete(change, wrong).sum())
        for name in names:
            shown = random.choice(np.flatnonzero(truth == name), 5, replace=False).tolist()
            followed = np.delete(labels(lifestyle, dict.fromkeys(shown, "usual spot")) == "usual spot", shown)
            same = np.delete(truth == name, shown)
            found.append(followed[same].mean())
            precision.append((same[followed].sum(), followed.sum()))
    print(f"five errors corrected: {np.mean(gains):+.1f} other photos right, net")
    right_ones, all_ones = np.sum(precision, axis=0)
    print(
        f"five photos given a new label: {np.mean(found):.0%} of their class follow, and {right_ones / all_ones:.0%}",
        end=" ",
    )
    print("of those that follow are of it")


if __name__ == "__main__":
    zero_shot(Path(sys.argv[1]))
    trained(Path(sys.argv[1]))
