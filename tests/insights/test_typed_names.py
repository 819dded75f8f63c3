"""Whatever LPaMI prints as a pattern can be searched for, and a name is found however its accents are typed."""

import random
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpami import InputError
from lpami.api.arguments import Typed
from lpami.insights.routines.finder import RoutineFinder
from lpami.insights.search.index import SearchIndex
from lpami.model.graphs.queries import make_query, parse_query
from lpami.model.labels import tidied
from tests.lives import random_query, write_events
from tests.planted import noise, timeline_of, visits

LABEL = st.lists(st.sampled_from([*'aé;"*→⇝— -~>', "->", "~>", "#1", "#2"]), min_size=1, max_size=4).map("".join)
LABELS = st.lists(LABEL.map(tidied).filter(bool), min_size=4, max_size=4, unique=True)


def apart(text):
    return normalize("NFD", text)


def edges_by_label(query):
    return sorted((query.nodes[a] or "", query.nodes[b] or "", later) for a, b, later in query.edges), len(query.nodes)


@given(LABELS, st.integers(0, 999).map(random.Random), st.sampled_from(["sequence", "merged"]))
def test_a_printed_pattern_reads_back(labels, rng, shape):
    events = visits(range(2), *((hour, rng.choice(labels)) for hour in range(8)))
    index = SearchIndex(timeline_of(events, "day"))
    for pattern in index.miner(shape, np.arange(index.windows)).mine(2, limit=20):
        for text in (str(pattern), apart(str(pattern))):
            assert edges_by_label(parse_query(text, shape, labels)) == edges_by_label(pattern.to_query(shape))


@given(LABELS, st.integers(0, 999))
def test_a_printed_query_reads_back_among_the_logs_labels(labels, seed):
    rng = random.Random(seed)
    for query in (random_query(rng, "sequence", labels) for _ in range(20)):
        assert edges_by_label(parse_query(str(query), "sequence", labels)) == edges_by_label(query)


def test_a_printed_number_is_not_taken_for_part_of_a_label():
    known = ["gate", "gate#1", "gate#2", "bar"]
    assert parse_query("gate#1 ~> bar; gate#2 ~> bar", None, known).nodes == ("gate", "bar", "gate")
    assert parse_query("gate#1 -> gate#2", None, known).nodes == ("gate#1", "gate#2")


def test_a_printed_routine_reads_back():
    [routine] = RoutineFinder(timeline_of(noise() + visits(range(1, 364, 7), (3, "a -> b"), (4, "c; d")))).routines()
    assert parse_query(routine.chain) == make_query(routine.nodes, parse_query("x -> y").edges, None)


def test_an_undirected_pattern_is_refused_with_the_reason():
    with pytest.raises(InputError, match="has a direction"):
        parse_query('"a; b" — c', None, ["a; b", "c"])


@pytest.fixture(scope="module")
def log(new_log, tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    events = [e for person in ("Zoë", "bo") for e in visits(range(28), (8, "café"), (9, "école"), person=person)]
    with new_log() as opened:
        opened.imports.add(write_events(folder / "life.csv", events))
        (folder / "more.csv").write_text("time,activity,pièce\n2024-01-01 12:00,café,salon\n")
        opened.imports.add(folder / "more.csv", person=apart("Zoë"), timezone="UTC")
        yield opened


CAFE, SCHOOL, ZOE = map(apart, ("café", "école", "Zoë"))


@pytest.mark.parametrize(
    ("ask", "answer"),
    [
        (lambda log: log.contents()[0].people, ("Zoë", "bo")),
        (lambda log: len(log.view(people=ZOE, labels=CAFE).timeline), 29),
        (lambda log: log.view(without=SCHOOL).timeline.labels, ("café",)),
        (lambda log: log.view(groups={CAFE: apart("thé")}, labels="thé").timeline.labels, ("thé",)),
        (lambda log: log.view(group_by=apart("pièce")).timeline.labels, ("café", "salon", "école")),
        (lambda log: len(log.view().search(f'{CAFE} -> "{SCHOOL}"').visits), 56),
        (lambda log: len(log.view().search(day="2024-01-02", person=ZOE).exact), 56),
        (lambda log: str(log.view().mine(8, containing=CAFE)[0]), "café → école"),
        (lambda log: log.view().compare(f"people:{ZOE}", "rest").hint[:15], "Nothing differs"),
        (lambda log: len(log.timeline(ZOE).time_spent(CAFE).days), 28),
        (lambda log: log.procedures.call("follows", {"label": CAFE, "person": ZOE})[0]["count"], 28),
        (lambda log: len(log.db.query("MATCH (o:OOI {label: $x}) RETURN o", {"x": Typed(CAFE)})), 2),
        (lambda log: log.export.events(log.path.parent / "out.csv", people=ZOE), 57),
        (lambda log: log.places.all(ZOE), []),
        (lambda log: log.forget(person=ZOE, dry_run=True).events, 57),
    ],
)
def test_names_typed_with_separate_accents(log, ask, answer):
    assert ask(log) == answer
