"""Score and time inference: python -m benchmarks.context DATA [timeuse|phone|emotion|speed]..."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.metrics import balanced_accuracy_score, f1_score

from benchmarks.commands import lpami, scratch_data_folder
from lpami.derive.timeuse.activities import ACTIVITIES, CLASS_OF, NAMED
from lpami.derive.timeuse.cases import Cases, Life
from lpami.derive.timeuse.clues import combined
from lpami.derive.timeuse.evidence import NEIGHBOURS
from lpami.derive.timeuse.personal_model import PersonalModel
from lpami.recognition.emotion.classifier import EMOTIONS, EmotionRecogniser
from lpami.runtime.machine import on_all_cores
from lpami.runtime.progress import silent
from scripts import fit_emotion, time_use

IN_CLASS = pd.get_dummies([*CLASS_OF.values()]).to_numpy()
PHONE_LABELS = {
    "sleeping": ["SLEEPING"],
    "eating": ["EATING"],
    "cooking": ["COOKING"],
    "housework": ["CLEANING", "DOING_LAUNDRY", "WASHING_DISHES"],
    "grooming": ["GROOMING", "DRESSING", "BATHING_-_SHOWER"],
    "relaxing": ["WATCHING_TV", "SURFING_THE_INTERNET"],
    "working": ["COMPUTER_WORK", "IN_A_MEETING"],
    "studying": ["IN_CLASS"],
    "shopping": ["SHOPPING"],
    "exercising": ["OR_exercise"],
    "socialising": ["TALKING"],
    "other travel": ["DRIVE_-_I_M_THE_DRIVER", "DRIVE_-_I_M_A_PASSENGER", "ON_A_BUS"],
}
PHONE_PLACES = {
    "LOC_home": "home",
    "AT_SCHOOL": "school",
    "LOC_main_workplace": "work",
    "FIX_restaurant": "restaurant",
    "AT_THE_GYM": "gym",
}


def timeuse(data: Path) -> None:
    """Every fifth person is held out, and played no part in choosing the settings."""
    episodes = time_use.read_episodes(data / "timeuse")
    train, test = (np.flatnonzero(episodes.asked & ((episodes.person % 5 == 0) == side)) for side in (False, True))
    network, truth = time_use.fit(episodes, train), episodes.activity.to_numpy()[test]
    commonest = episodes.code[episodes.asked].value_counts().index[:23]
    columns, is_common = (
        [ACTIVITIES.index(NAMED[code]) for code in commonest],
        episodes.code.isin(commonest).to_numpy()[test],
    )
    whole = {name: values[test] for name, values in time_use.evidence_of(episodes).items()}
    for name, hidden in (
        ("all evidence", ()),
        ("no neighbours", NEIGHBOURS),
        ("no neighbours or company", (*NEIGHBOURS, "company")),
    ):
        chances = softmax(
            network.scores({key: v * (not key.startswith(hidden)) for key, v in whole.items()})[:, :-1], axis=1
        )
        by_class = ((chances @ IN_CLASS).argmax(axis=1) == IN_CLASS[truth].argmax(axis=1)).mean()
        by_activity = (np.array(columns)[chances[:, columns].argmax(axis=1)] == truth)[is_common].mean()
        sure, right = chances.max(axis=1), chances.argmax(axis=1) == truth
        error = np.abs(np.bincount((sure * 10).astype(int), sure - right)).sum() / len(sure)
        print(f"{name}: classes {by_class:.1%}, the 23 activities {by_activity:.1%}, calibration error {error:.1%}")


def phone(data: Path) -> None:
    """An activity counts as on where its chance is above its mean among the people who were learned from."""
    minutes = pd.read_csv(data / "phone-context" / "extrasensory.csv.gz")
    clock = (
        pd.to_datetime(minutes.timestamp, unit="s", utc=True).dt.tz_convert("America/Los_Angeles").dt.tz_localize(None)
    )
    local, person = clock.dt.as_unit("us").astype("int64").to_numpy(), pd.factorize(minutes.uuid)[0]
    labels = pd.DataFrame({name: minutes[[f"label:{c}" for c in of]].max(axis=1) for name, of in PHONE_LABELS.items()})
    shaking = minutes["raw_acc:magnitude_stats:std"]
    sensed = {
        "motion": np.select(
            [minutes["location:max_speed"] > 7, shaking > 0.6, shaking > 0.15, shaking < 0.004],
            ["in vehicle", "jogging", "walking", "still"],
            "",
        ),
        "charging": np.where(
            minutes["discrete:battery_state:is_charging"] + minutes["discrete:battery_state:is_full"] > 0, "yes", "no"
        ),
        "call": np.where(minutes["discrete:on_the_phone:is_True"] > 0, "yes", ""),
    }
    named = np.select(
        [minutes[f"label:{name}"] == 1 for name in PHONE_PLACES][::-1], [*PHONE_PLACES.values()][::-1], ""
    )
    for title, clues in (("sensors only", sensed), ("with the reported place", sensed | {"place": named})):
        cases = _cases(local, clues)
        for learns in (False, True):
            guesses = pd.DataFrame(False, labels.index, labels.columns)
            for fold in range(5):
                others = np.flatnonzero(person % 5 != fold)[::10]
                truths = [[*labels.columns[row]] for row in (labels.iloc[others] == 1).to_numpy()]
                model = PersonalModel(cases.take(others), truths) if learns else PersonalModel()
                chances = pd.DataFrame(model.chances(cases)[1], columns=ACTIVITIES)
                chances["other travel"] = chances[[name for name in ACTIVITIES if CLASS_OF[name] == "travel"]].sum(
                    axis=1
                )
                is_on = chances[labels.columns] > chances[labels.columns].iloc[others].mean()
                guesses[person % 5 == fold] = is_on[person % 5 == fold]
            scores = {n: balanced_accuracy_score(labels[n].dropna(), guesses[n][labels[n].notna()]) for n in labels}
            how = "taught by the other people" if learns else "as shipped"
            print(
                f"{title}, {how}: {np.mean([*scores.values()]):.3f}",
                {name: round(each, 2) for name, each in scores.items()},
            )


def _cases(local: np.ndarray, clues: dict[str, np.ndarray]) -> Cases:
    """Each minute by itself, as people's times overlap."""
    return Life(combined({})).cases(local, local, pd.DataFrame(clues).to_dict("records"))


def emotion(data: Path) -> None:
    (texts, truth), recogniser = (
        fit_emotion.read_examples(data / "emotion-text" / "test.tsv"),
        EmotionRecogniser(silent),
    )
    chances = recogniser.classifier.chances([*on_all_cores(recogniser.encoder.encode, texts)])
    chosen = np.eye(len(EMOTIONS))[recogniser.classifier.choose(chances)]
    print(f"Macro-F1 with one emotion for each text: {f1_score(truth, chosen, average='macro'):.3f}")
    refused = [text for text in texts if not recogniser.can_read(text)]
    short, short_refused = (sum(len(text.split()) <= 3 for text in some) for some in (texts, refused))
    print(
        f"Taken for another language: {len(refused)} of {len(texts)}; of up to three words, {short_refused} of {short}"
    )


def speed(_: Path) -> None:
    """A year with an activity and a place for every minute, and an emotion for every hour."""
    chance, minutes = np.random.default_rng(0), pd.date_range("2023-01-01", periods=525_600, freq="min")
    kinds = {
        "activity": (["sitting", "standing", "walking", "lying down", "jogging", "in vehicle"], 12, 1),
        "place": (["home", "work", "gym", "restaurant", "park", "place 9"], 120, 1),
        "emotion": (EMOTIONS, 1, 60),
    }
    with tempfile.TemporaryDirectory() as folder, scratch_data_folder():
        for kind, (labels, spell, step) in kinds.items():
            times = minutes[::step]
            label = chance.choice(labels, len(times))[np.cumsum(chance.random(len(times)) < 1 / spell) - 1]
            pd.DataFrame({"time": times, "end": times + pd.Timedelta("1min"), kind: label}).to_csv(
                Path(folder, f"{kind}.csv"), index=False
            )
        lpami("import", folder, "--timezone", "UTC")
        report, seconds = lpami("infer")
        print(f"{report}`lpami infer`, as a whole process with HermiT and the writing of the graph: {seconds:.1f} s")


if __name__ == "__main__":
    for part in sys.argv[2:] or ("timeuse", "phone", "emotion", "speed"):
        {"timeuse": timeuse, "phone": phone, "emotion": emotion, "speed": speed}[part](Path(sys.argv[1]))
