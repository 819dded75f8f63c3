import random
from collections import defaultdict
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpami import InputError
from lpami.insights.search.searching import Searcher, SearchResult
from lpami.model.graphs.queries import Query, QueryEdge, make_query, parse_query
from tests.lives import random_events, random_query
from tests.planted import timeline_of, visits


def search(timeline, query, whole_day=False):
    return SearchResult(parse_query(query) if isinstance(query, str) else query, Searcher(timeline), 5, whole_day, str)


def matches(timeline, own, query):
    """Whether some of one window's visits fit, by trying them all."""

    def holds(a, b, later):
        return timeline.at[a] < timeline.at[b] if later else b == a + 1 and timeline.gap[a] >= 0

    if query.shape == "sequence":
        choices = product(*([visit for visit in own if label in (None, timeline.name(visit))] for label in query.nodes))
        return any(all(holds(at[a], at[b], later) for a, b, later in query.edges) for at in choices)
    pairs = {
        (timeline.name(a), timeline.name(b), later) for a in own for b in own for later in (0, 1) if holds(a, b, later)
    }
    return any(
        all(label in (None, name) for label, name in zip(query.nodes, at, strict=True))
        and all((at[a], at[b], later) in pairs for a, b, later in query.edges)
        for at in permutations({*map(timeline.name, own)}, len(query.nodes))
    )


@pytest.mark.parametrize("shape", ["sequence", "merged"])
def test_exact_windows_equal_brute_force(shape):
    timeline, by_window, hits = timeline_of(random_events(5, each=150), "day"), defaultdict(list), 0
    for visit, window in enumerate(timeline.window):
        by_window[timeline.windows[window]].append(visit)
    for seed in range(150):
        found = search(timeline, random_query(random.Random(seed), shape))
        assert list(found.exact) == sorted(w for w, own in by_window.items() if matches(timeline, own, found.query))
        assert all(
            set(pattern.windows) <= set(found.exact)
            for pattern in found.patterns
            if shape == "sequence" and not any(e.later for e in found.query.edges)
        )
        assert all(
            0 < near.similarity <= 1 and near.differences for near in (*found.nearest_windows, *found.nearest_patterns)
        )
        assert not {near.window for near in found.nearest_windows} & set(found.exact)
        hits += bool(found.exact)
    assert hits > 60


@pytest.mark.parametrize(
    ("text", "nodes", "edges", "shape"),
    [
        ("home->work  →  home", ("home", "work", "home"), [(0, 1, 0), (1, 2, 0)], "sequence"),
        ("a ~> * -> drive-in", ("a", None, "drive-in"), [(0, 1, 1), (1, 2, 0)], "sequence"),
        ("a -> b; a -> c -> a", ("a", "b", "c"), [(0, 1, 0), (0, 2, 0), (2, 0, 0)], "merged"),
        ("a -> b; a ~> c", ("a", "b", "c"), [(0, 1, 0), (0, 2, 1)], "sequence"),
        ("a -> *#1; b -> *#1", ("a", None, "b"), [(0, 1, 0), (2, 1, 0)], "merged"),
        ('"*" -> "x; ""y"" -> z"', ("*", 'x; "y" -> z'), [(0, 1, 0)], "sequence"),
        ("Gym / Fitness (old)", ("Gym / Fitness (old)",), [], "sequence"),
    ],
)
def test_the_text_of_a_query(text, nodes, edges, shape):
    assert parse_query(text) == Query(nodes, tuple(QueryEdge(*edge) for edge in edges), shape)


@pytest.mark.parametrize("text", ["", "a ->", "-> a", "a -> -> b", '"a" b'])
def test_broken_text_is_refused(text):
    with pytest.raises(InputError):
        parse_query(text)


@given(
    st.lists(st.text('ab ->~;"#1*→\n', max_size=4), min_size=5, max_size=5, unique=True),
    st.integers(0, 10**6).map(random.Random),
    st.sampled_from(["sequence", "merged"]),
)
def test_a_query_reads_back_from_its_text(labels, rng, shape):
    query = random_query(rng, shape, labels)
    again = parse_query(str(query), shape)
    assert any(
        [query.nodes[node] for node in order] == list(again.nodes)
        and {(order[a], order[b], later) for a, b, later in again.edges} == set(query.edges)
        for order in permutations(range(len(query.nodes)))
    )


DAYS = ["beach bar sunset", "beach bar sunset home", "beach shop bar sunset", "sunset beach bar", "beach bar", "shop"]
HOLIDAY = timeline_of([e for day, labels in enumerate(DAYS) for e in visits([day], *enumerate(labels.split()))], "day")


def test_the_nearest_windows_and_patterns_name_their_differences():
    found = search(HOLIDAY, "beach -> bar -> sunset")
    assert [window.start.day for window in found.exact] == [1, 2]
    assert [(near.window.start.day, *near.differences) for near in found.nearest_windows] == [
        (3, "bar comes after beach, but not straight after"),
        (4, "sunset comes before bar, not after"),
        (5, "no sunset"),
    ]
    assert [(str(pattern), pattern.support) for pattern in found.patterns] == [("beach → bar → sunset", 2)]
    assert (str(found.nearest_patterns[0].pattern), found.nearest_patterns[0].differences) == (
        "beach → bar",
        ("no bar → sunset",),
    )


def test_a_label_that_the_view_lacks_matches_nothing():
    for shape in ("sequence", "merged"):
        found = search(HOLIDAY, make_query(["beach", "moon"], [QueryEdge(0, 1)], shape))
        assert (found.exact, found.nearest_windows[0].differences) == ((), ("no moon",))
        empty = search(timeline_of([]), found.query)
        assert not np.any(
            [empty.to_dict()[part] for part in ("exact", "patterns", "nearest_windows", "nearest_patterns")]
        )
