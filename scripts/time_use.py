"""Reads the American Time Use Survey (US Bureau of Labor Statistics; public domain), and fits the network to it.

python -m scripts.time_use FOLDER     writes the built-in parameters, from atusact, atusresp and atuswho_2014.zip
"""

import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from lpami.derive.timeuse import evidence as nodes
from lpami.derive.timeuse.activities import ACTIVITIES, activity_of
from lpami.derive.timeuse.evidence import PLACES, STOPS, Evidence
from lpami.derive.timeuse.network import PARAMETERS, Network, context_keys

_PLACES = {1: "home", 2: "work", 3: "someone's home", 4: "restaurant", 5: "place of worship", 6: "grocery", 7: "shop"}
_PLACES |= {8: "school", 9: "outdoors", 10: "library", 30: "bank", 31: "gym", 32: "post office", 12: "driving"}
_PLACES |= {13: "passenger", 14: "on foot", 15: "bus", 16: "train", 17: "bicycle"}
_PLACES |= dict.fromkeys((18, 19, 20, 21, 99), "other vehicle")
_COMPANIONS = {18: 0, 19: 0, 20: 1, 21: 1, 22: 2, 23: 2, 27: 2, 40: 2, 54: 8, 59: 16, 60: 16, 61: 16, 62: 16}
_COMPANIONS |= dict.fromkeys((24, 25, 26, 51, 52, 53), 4)
EPOCHS, BATCH, STEP, FEWEST = 10, 2048, 0.022, 12


def read_episodes(folder: Path) -> pd.DataFrame:
    """The survey does not ask where or with whom people sleep and wash, which would give those away.

    So they are taken to be at home and alone, and marked as not `asked`.
    """

    def read(name: str, *columns: str) -> pd.DataFrame:
        with zipfile.ZipFile(folder / f"{name}_2014.zip") as archive:
            return pd.read_csv(archive.open(f"{name}_2014.dat"), usecols=["TUCASEID", *columns])

    acts = read("atusact", "TUACTIVITY_N", "TEWHERE", "TUSTARTTIM", "TUACTDUR24", "TRTIER2", "TRTCCTOT_LN")
    who = read("atuswho", "TUACTIVITY_N", "TUWHO_CODE")
    who = who.assign(bit=[_COMPANIONS.get(code, 32 * (code > 0)) for code in who.pop("TUWHO_CODE")]).drop_duplicates()
    acts = acts.merge(who.groupby(["TUCASEID", "TUACTIVITY_N"]).sum().reset_index()).merge(
        read("atusresp", "TUDIARYDAY")
    )
    return pd.DataFrame(
        {
            "person": pd.factorize(acts.TUCASEID)[0],
            "asked": acts.TEWHERE != -1,
            "code": acts.TRTIER2,
            "activity": [ACTIVITIES.index(activity_of(code)) for code in acts.TRTIER2],
            "minding": acts.TRTCCTOT_LN > 0,
            "place": [
                PLACES.index("home" if code == -1 else _PLACES.get(code, "other place")) for code in acts.TEWHERE
            ],
            "company": acts.bit + 1,
            "minute": (pd.to_timedelta(acts.TUSTARTTIM).dt.seconds // 60 - 240) % 1440 + 240,  # a diary starts at 04:00
            "minutes": acts.TUACTDUR24,
            "weekday": (acts.TUDIARYDAY - 2) % 7,
        }
    )


def evidence_of(episodes: pd.DataFrame) -> Evidence:
    place, company, minutes, person, minute, weekday = (
        episodes[name].to_numpy(np.int64) for name in ("place", "company", "minutes", "person", "minute", "weekday")
    )
    return nodes.with_neighbours(place, company, minutes, person) | nodes.clock_evidence(
        minute, (weekday + minute // 1440) % 7
    )


def partly_hidden(
    episodes: pd.DataFrame, chosen: np.ndarray, chance: np.random.Generator
) -> tuple[Evidence, np.ndarray]:
    """Cases as a phone would know them, and their episodes. Half are moments, which favour long episodes."""
    minutes = episodes.minutes.to_numpy()[chosen]
    rows = np.concatenate(
        (chance.choice(chosen, len(chosen) // 2), chance.choice(chosen, len(chosen) // 2, p=minutes / minutes.sum()))
    )
    is_moment, drawn = np.arange(len(rows)) >= len(rows) // 2, episodes.iloc[rows]
    minute = (drawn.minute + is_moment * chance.random(len(rows)) * drawn.minutes).to_numpy(np.int64)
    evidence = {name: values[rows] for name, values in evidence_of(episodes).items()}
    evidence |= nodes.clock_evidence(minute, (drawn.weekday.to_numpy() + minute // 1440) % 7)
    no_company, is_vague, no_place, no_neighbours, no_detail = chance.random((5, len(rows))) < [
        [0.7],
        [0.5],
        [0.2],
        [0.2],
        [0.6],
    ]
    for names, share in ((("hour", "part"), 0.03), (("weekday", "weekend"), 0.05)):
        is_hidden = chance.random(len(rows)) < share
        evidence |= {name: evidence[name] * ~is_hidden for name in names}
    for name, values in evidence.items():
        if name.endswith("place"):
            is_blurred = (
                is_vague & (chance.random(len(rows)) < 0.8) & (values > 2) & (values != PLACES.index("on foot"))
            )
            values[is_blurred] = np.where(values[is_blurred] > len(STOPS), len(PLACES) - 1, len(STOPS))
            values[no_place] = 0
        if name.endswith("company"):
            values[no_company] = 0
        if name.startswith(nodes.NEIGHBOURS):
            is_detail = name.startswith(("earlier", "later")) or name in ("before length", "after length")
            values[is_moment | no_neighbours | (no_detail & is_detail)] = 0
        if name in ("length", "stop"):
            values[is_moment] = 0
    return evidence, rows


def fit(episodes: pd.DataFrame, chosen: np.ndarray) -> Network:
    """By Adagrad on the conditional likelihood. The survey records only childcare as going on alongside."""
    chance, whole = np.random.default_rng(0), {name: values[chosen] for name, values in evidence_of(episodes).items()}
    keys, counts = np.unique(context_keys(whole), return_counts=True)
    more, more_counts = np.unique(context_keys(partly_hidden(episodes, chosen, chance)[0]), return_counts=True)
    keys = np.union1d(keys[counts >= FEWEST], more[more_counts >= FEWEST])
    network = Network(keys, np.zeros((len(keys) + 1, len(ACTIVITIES) + 1), np.float32))
    squares, mean, whole_rows = np.full_like(network.weights, 0.3), np.zeros_like(network.weights), network.rows(whole)
    for epoch in range(EPOCHS):
        hidden, its_episodes = partly_hidden(episodes, chosen, chance)
        rows, truth = np.concatenate((whole_rows, network.rows(hidden))), episodes.iloc[np.append(chosen, its_episodes)]
        activity, minding = truth.activity.to_numpy(), truth.minding.to_numpy()
        for batch in np.array_split(chance.permutation(len(rows)), len(rows) // BATCH):
            selector = _selector(rows[batch], len(network.weights))
            scores = selector @ network.weights
            error = np.column_stack((softmax(scores[:, :-1], axis=1), expit(scores[:, -1]) - minding[batch]))
            error[np.arange(len(batch)), activity[batch]] -= 1
            gradient = selector.T @ error.astype(np.float32)
            squares += gradient * gradient
            network.weights[:-1] -= (STEP * gradient / np.sqrt(squares))[:-1]
        mean += network.weights * (epoch >= EPOCHS - 2) / 2
    return Network(keys, mean)


def _selector(rows: np.ndarray, row_count: int) -> csr_array:
    """The matrix that sums each case's rows of weights."""
    starts = np.arange(0, rows.size + 1, rows.shape[1])
    return csr_array((np.ones(rows.size, np.float32), rows.ravel(), starts), (len(rows), row_count))


if __name__ == "__main__":
    everything = read_episodes(Path(sys.argv[1]))
    fit(everything, np.arange(len(everything))).save(PARAMETERS)
