import pickle
from itertools import product

import numpy as np
import pytest
from PIL import Image
from safetensors import safe_open
from safetensors.numpy import save_file
from sklearn.ensemble import ExtraTreesClassifier

import lpami
from lpami.recognition.scenes import forest, glac, vocabulary
from lpami.recognition.scenes.adaptation import adapt, teach
from lpami.recognition.scenes.model_files import load_model, open_siglip
from lpami.recognition.siglip import encoder as siglip
from lpami.recognition.siglip.graph import build
from lpami.recognition.siglip.weights import DEFAULT_OUTLINE
from lpami.runtime.progress import silent
from tests.conftest import Command
from tests.pictures import save, scene


def test_glac_equals_its_definition():
    random, step = np.random.default_rng(1), 2
    magnitude = random.random((12, 16), np.float32)
    orientation = random.random((12, 16), np.float32) * 8 + 4
    distance = np.abs((orientation[..., None] - np.arange(8) + 4) % 8 - 4)
    votes = np.maximum(0, 1 - distance)
    zeroth, first = np.zeros((4, 4, 8)), np.zeros((4, 4, 4, 8, 8))
    for y, x in product(range(12), range(16)):
        zeroth[y // 3, x // 4] += magnitude[y, x] * votes[y, x]
        for direction, (down, right) in enumerate(glac.DIRECTIONS):
            other = (y + down * step, x + right * step)
            if other[0] < 12 and 0 <= other[1] < 16:
                weight = min(magnitude[y, x], magnitude[other])
                first[y // 3, x // 4, direction] += weight * np.outer(votes[y, x], votes[other])
    expected = np.concatenate((zeroth, first.reshape(4, 4, -1)), axis=2)
    assert glac.correlations(magnitude, orientation, step) == pytest.approx(expected, abs=1e-4)


def test_the_saved_forest_votes_as_scikit_learn_does():
    random = np.random.default_rng(2)
    known, fresh, classes = random.random((90, 6), np.float32), random.random((40, 6), np.float32), np.arange(90) % 3
    reference = ExtraTreesClassifier(forest.TREES, max_features=0.3, random_state=0).fit(known, classes)
    assert forest.grow_forest(known, classes).votes(fresh, 3) == pytest.approx(reference.predict_proba(fresh))


@pytest.mark.parametrize("largest_weight", [127, 63])
def test_the_quantised_graph_agrees_with_the_float_one(largest_weight):
    checkpoint, pixels = open_siglip(None, silent).checkpoint, np.asarray(scene("temple").resize((224, 224)))
    weights = (min(largest_weight, siglip._largest_safe_weight()), None)
    rounded, exact = (
        siglip._unit(siglip._open(build(checkpoint, "vision", each), [siglip._CPU]), pixels) for each in weights
    )
    assert rounded @ exact > 0.98


def test_company_mends_labels_and_a_lone_photo_is_judged_by_the_words():
    random, truth = np.random.default_rng(3), np.arange(200) % 2
    vectors = np.eye(64)[truth] + np.eye(64)[2] + random.normal(0, 0.07, (200, 64))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    cosines = (0.015 * np.eye(2)[truth] + random.normal(0.06, 0.012, (200, 2))).astype(np.float32)
    assert (cosines.argmax(axis=1) == truth).mean() < 0.9
    assert (adapt(vectors, cosines)[0].argmax(axis=1) == truth).all()
    assert adapt(vectors[:1], cosines[:1])[0] == pytest.approx(cosines[:1], abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_a_correction_moves_other_photos_only_to_its_own_label(seed):
    chance = np.random.default_rng(seed)
    vectors = chance.normal(size=(200, 8)).astype(np.float32) + 2
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = chance.normal(0.1, 0.005, (200, 6)).astype(np.float32)
    adjusted, _ = adapt(vectors, cosines)
    _, taught, _ = teach(vectors, cosines, adjusted, np.ones(200, bool), dict.fromkeys(range(8), 0))
    assert set(taught.argmax(axis=1)) <= {0}


def test_what_is_assumed_of_the_default_checkpoint_is_so():
    assert open_siglip(None, silent).checkpoint.outline == DEFAULT_OUTLINE


def test_vocabularies():
    terms = vocabulary.parse("# mine\r\n[sport]\r\n open_water \r\ngym = weights; a treadmill\r\n")
    assert [(term.label, term.group, [wordings[0] for wordings in term.meanings]) for term in terms] == [
        ("open_water", "sport", ["a photo of an open water."]),
        ("gym", "sport", ["a photo of weights.", "a photo of a treadmill."]),
    ]
    assert 90 <= len(vocabulary.built_in()) <= 120
    with pytest.raises(lpami.InputError, match="at least two labels"):
        vocabulary.parse("only\nonly")


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    for name, seed in product(("temple", "flower"), range(8)):
        save(folder / ("train" if seed < 5 else "test") / name / f"{seed}.jpg", scene(name, seed))
    (folder / "train" / "temple" / "broken.jpg").write_bytes(b"")
    return folder


@pytest.mark.parametrize("method", ["glac", "embedding"])
def test_train_evaluate_and_recognize(labelled, tmp_path, method):
    command, model = Command(tmp_path / "home"), tmp_path / "model"
    training = command.json("train", labelled / "train", "--method", method, "--output", model)
    assert (training["examples"], list(training["unreadable"].values())) == ({"flower": 5, "temple": 5}, ["empty"])
    assert command.json("evaluate", labelled / "test", "--model", model)["confusion"] == [[3, 0], [0, 3]]
    results = command.json("recognize", labelled / "test", "--model", model)
    assert [(each["label"], each["status"]) for each in results] == [("flower", "recognised")] * 3 + [
        ("temple", "recognised")
    ] * 3
    assert not command.folder.exists()


def test_evaluate_is_zero_shot_by_default(labelled):
    assert (lpami.evaluate(labelled / "test").labels, lpami.evaluate(labelled / "test").accuracy) == (
        ["flower", "temple"],
        1,
    )


def test_training_overwrites_nothing_but_a_model(labelled, write):
    with pytest.raises(lpami.InputError, match="is not a model, so it is left alone"):
        lpami.train(labelled / "train", write("my notes"), method="glac")
    with pytest.raises(lpami.InputError, match="at least two sub-folders"):
        lpami.train(labelled / "train" / "temple", method="glac")


def test_a_model_file_cannot_run_code_or_loop(labelled, tmp_path):
    class Touch:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    (tmp_path / "pickled").write_bytes(pickle.dumps(Touch()))
    with pytest.raises(lpami.InputError, match="not a model"):
        load_model(tmp_path / "pickled", silent)
    assert not (tmp_path / "ran").exists()

    model = tmp_path / "model"
    lpami.train(labelled / "train", model, method="glac")
    assert load_model(model, silent).encoder.encode(Image.new("RGB", (9, 9))).ndim == 1
    with safe_open(model, "np") as stored:
        header, arrays = stored.metadata(), {name: stored.get_tensor(name).copy() for name in stored.keys()}  # noqa: SIM118
    arrays["left"][0] = 0
    save_file(arrays, model, header)
    with pytest.raises(lpami.InputError, match="damaged"):
        load_model(model, silent)
