"""Seeded random lives with every awkward case: ties, bursts, long events, overlaps and changes of zone."""

import csv
import random
from datetime import UTC, datetime, timedelta, timezone

from lpami.model.graphs.queries import QueryEdge, make_query, runs_in_order

LABELS = ["beach", "cafe", "gym", "home", "work"]
PAUSES = [0, 0, 1, 5, 29, 30, 31, 200, 600, 1500, 20_000]


def random_events(seed, people=3, each=250):
    chance = random.Random(seed)
    events = []
    for person in range(people):
        at, zone, label = datetime(2023, 12, 20, tzinfo=UTC), UTC, "home"
        for _ in range(each):
            pause = chance.choice(PAUSES)
            at += timedelta(minutes=pause)
            if pause and chance.random() < 0.1:
                zone = timezone(timedelta(hours=chance.choice([-11, -5, 0, 5.5, 12])))
            label = label if chance.random() < 0.4 else chance.choice(LABELS)
            start = at.astimezone(zone)
            end = start + timedelta(minutes=chance.choice([0, 10, 45, 900])) if chance.random() < 0.3 else None
            events.append((f"p{person}", label, start, end))
    return events


def random_query(chance, shape, labels=LABELS):
    """With repeats, wildcards, both sorts of edge, branches and cycles, as far as the shape allows."""
    while True:
        nodes = [None if chance.random() < 0.2 else chance.choice(labels) for _ in range(chance.randint(1, 4))]
        pairs = [(chance.randrange(node), node)[:: chance.choice((1, 1, -1))] for node in range(1, len(nodes))]
        pairs += [(chance.randrange(len(nodes)), chance.randrange(len(nodes)))] * (chance.random() < 0.3)
        edges = [QueryEdge(*pair, chance.random() < 0.35) for pair in pairs]
        if shape == "merged" or runs_in_order(len(nodes), edges):
            return make_query(nodes, edges, shape)


def write_events(path, events):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("person", "label", "start", "end"), *events])
    return path
