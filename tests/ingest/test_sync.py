"""However the events arrive, and whatever interrupts them, the graph ends up the same."""

import json
import random
import shutil
import threading
from collections import Counter
from itertools import groupby, pairwise

import psutil
import pytest

from lpami.core.errors import InputError
from tests import oracle
from tests.conftest import Command
from tests.lives import random_events, write_events

EVERYTHING = """
MATCH (n) WHERE NOT n:LPaMI AND NOT n:LPaMIChunk OPTIONAL MATCH (n)-[r]->(m)
RETURN labels(n), n {.*, lpami_revision: 0}, type(r), properties(r), m {.id, .key, .at, .seq, .date, .label}"""


def snapshot(cypher):
    return Counter(json.dumps(row, sort_keys=True, default=str) for row in cypher(EVERYTHING))


def assert_graph_is(cypher, events, **rules):
    chains = oracle.chains(events, **rules)
    visits = cypher("""
        MATCH (p:Person)-[:LIVED]->(d:Day)-[:INCLUDES]->(v:Visit) OPTIONAL MATCH (v)-[t:THEN]->(next)
        RETURN p.id, v.label, v.at, v.end, v.events, COUNT { (v)-[:MADE_OF]->() }, d.date, next.label, t.seconds
        ORDER BY p.id, v.at, v.seq""")
    assert [[cell.to_native() if hasattr(cell, "to_native") else cell for cell in row] for row in visits] == [
        [
            person,
            v.label,
            v.at,
            v.end,
            v.events,
            v.events,
            v.at.date(),
            then and then.label,
            then and oracle.gap(v, then),
        ]
        for person in sorted(chains)
        for v, then in pairwise([*chains[person], None])
    ]
    linked = cypher(
        "MATCH (e:Event) OPTIONAL MATCH (e)-[:NEXT]->(n) RETURN e.person, e.id, n.id ORDER BY e.person, e.at, e.seq"
    )
    for _, chain in groupby(linked, key=lambda row: row[0]):
        _, ids, next_ids = zip(*chain, strict=True)
        assert next_ids == (*ids[1:], None)
    assert cypher("MATCH (d:Day) WHERE NOT (d)-->() RETURN count(d)") == [[0]]


@pytest.mark.parametrize("seed", range(3))
def test_one_file_or_many_in_any_order_give_the_same_graph(new_log, cypher, tmp_path, seed):
    events = random_events(seed)
    with new_log() as log:
        log.imports.add(write_events(tmp_path / "all.csv", events))
        assert_graph_is(cypher, events)
        whole = snapshot(cypher)

    chance, pieces = random.Random(seed), [[], [], []]
    for _, simultaneous in groupby(events, key=lambda event: (event[0], event[2])):
        together = list(simultaneous)
        for piece in chance.sample(pieces, chance.choice([1, 1, 2])):
            piece += together
    with new_log() as log:
        for number, piece in enumerate(pieces):
            log.imports.add(write_events(tmp_path / f"{number}.csv", piece))
        assert snapshot(cypher) == whole


def test_the_lower_content_hash_wins_whichever_came_first(new_log, cypher, write):
    files = [
        write(f"time,end,label\n2024-01-01 08:00,2024-01-01 {end},home\n2024-01-01 12:00,,{label}\n", f"{label}.csv")
        for end, label in (("09:00", "x"), ("10:00", "y"))
    ]
    graphs = []
    for order in (files, files[::-1]):
        with new_log() as log:
            for file in order:
                log.imports.add(file)
            graphs.append(snapshot(cypher))
    assert graphs[0] == graphs[1]


def test_a_late_event_rewrites_only_its_neighbourhood(log, cypher, tmp_path):
    events = random_events(4, people=2, each=1500)
    late = events.pop(next(i for i in range(700, 800) if events[i - 1][2] < events[i][2] < events[i + 1][2]))
    log.imports.add(write_events(tmp_path / "most.csv", events))
    cypher("MATCH (e:Event) SET e.untouched = true")
    log.imports.add(write_events(tmp_path / "late.csv", [late]))
    [[rewritten]] = cypher("MATCH (e:Event) WHERE e.untouched IS NULL RETURN count(e)")
    assert 1 <= rewritten < 20
    assert_graph_is(cypher, [*events, late])


def test_importing_twice_changes_nothing(log, cypher, tmp_path):
    source = write_events(tmp_path / "life.csv", random_events(5, each=40))
    first = log.imports.add(source)
    before = snapshot(cypher), log.revision, cypher("MATCH (m:LPaMI) RETURN m.syncs")
    again = log.imports.add(shutil.copy(source, tmp_path / "moved.csv"))
    assert (again.stored, again.already_known, again.people_already_known) == (0, first.read, 3)
    assert (snapshot(cypher), log.revision, cypher("MATCH (m:LPaMI) RETURN m.syncs")) == before


def test_other_options_replace_a_batch_and_shared_events_live_on(log, cypher, write):
    both = write("time,label\n2024-01-01 08:00,home\n2024-01-02 09:00,work\n", "both.csv")
    log.imports.add(both, write("time,label\n2024-01-01 08:00,home\n", "one.csv"))
    assert log.imports.add(both, person="b").sources[0].outcome == "replaced"
    assert sorted(cypher("MATCH (e:Event) RETURN e.person, e.label")) == [["b", "home"], ["b", "work"], ["me", "home"]]
    log.imports.add(both, person="c")
    assert sorted(cypher("MATCH (p:Person) RETURN p.id")) == [["c"], ["me"]]
    assert sorted(cypher("MATCH (o:OOI) RETURN DISTINCT o.person")) == [["c"], ["me"]]
    assert len(list((log.path / "batches").iterdir())) == 2


def test_kinds_have_chains_of_their_own_and_share_days(log, cypher, write):
    log.imports.add(write("time,place\n2024-01-01 08:00,home\n2024-01-01 10:00,gym\n2024-01-01 12:00,home\n", "a.csv"))
    log.imports.add(write("time,activity\n2024-01-01 09:00,home\n2024-01-01 11:00,run\n", "b.csv"))
    assert cypher("MATCH (a)-[:NEXT|THEN|LEADS_TO]->(b) WHERE a.kind <> b.kind RETURN count(*)") == [[0]]
    assert cypher("MATCH (d:Day) RETURN count(d)") == [[1]]
    assert log.view().selection.kind == "place"


def test_a_changed_merge_gap_reaches_the_graph(log, cypher, tmp_path):
    events = random_events(6, each=60)
    log.imports.add(write_events(tmp_path / "life.csv", events))
    settings = log.path / "lpami.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"merge_gap_minutes": 300}))
    log.contents()
    assert_graph_is(cypher, events, merge_gap=oracle.timedelta(minutes=300))


def test_a_lost_graph_is_rebuilt_from_the_store(log, cypher, tmp_path):
    log.imports.add(write_events(tmp_path / "life.csv", random_events(7, each=40)))
    before = snapshot(cypher)
    cypher("MATCH (n) DETACH DELETE n")
    assert log.contents()
    assert snapshot(cypher) == before


def test_a_reader_finishes_an_import_that_was_killed(log, cypher, neo4j, tmp_path):
    events = random_events(8, people=4, each=3000)
    importer = Command(log.path, neo4j).start("import", write_events(tmp_path / "life.csv", events))
    while cypher("MATCH (e:Event) RETURN count(e)") == [[0]]:
        assert importer.poll() is None
    importer.kill()
    importer.communicate()
    assert cypher("MATCH (m:LPaMI) RETURN m.revision") == [[None]]
    visits = sum(map(len, oracle.chains(events).values()))
    assert log.db.query("MATCH (v:Visit) RETURN count(v) AS visits") == [{"visits": visits}]
    assert_graph_is(cypher, events)


def test_a_killed_import_stops_writing_and_cannot_spoil_the_next(log, cypher, neo4j, tmp_path):
    events = random_events(8, people=4, each=6000)
    source = write_events(tmp_path / "life.csv", events)
    importer = Command(log.path, neo4j).start("import", source, "--kind", "place")
    while cypher("MATCH (e:Event) RETURN count(e)") == [[0]]:
        assert importer.poll() is None
    spark = psutil.Process(importer.pid).children(recursive=True)
    importer.terminate()
    importer.communicate()
    log.imports.add(source, kind="activity")
    assert all(not process.is_running() or process.status() == psutil.STATUS_ZOMBIE for process in spark)
    assert cypher("MATCH (e:Event) RETURN DISTINCT e.kind") == [["activity"]]
    assert_graph_is(cypher, events)


def test_a_reader_waits_for_a_running_import(new_log, tmp_path):
    seen = []
    reader = threading.Thread(target=lambda: seen.extend(log.db.query("MATCH (o:OOI) RETURN count(o) AS labels")))
    waiting = threading.Event()

    def read_in_the_middle(stage, done=0, total=None):
        if stage.startswith("Waiting"):
            waiting.set()
        if stage.startswith("Building"):
            reader.start()
            assert waiting.wait(60)

    with new_log(read_in_the_middle) as log:
        log.imports.add(write_events(tmp_path / "life.csv", random_events(9, each=100)))
        reader.join()
    assert seen == [{"labels": 15}]


def test_one_bad_file_stores_none(log, write):
    good = write("time,label\n2024-01-01 08:00,home\n", "good.csv")
    with pytest.raises(InputError, match=r"bad\.csv: every row was rejected \(1 for 'no label'\)"):
        log.imports.add(good, write("time,label\n2024-01-01 08:00,\n", "bad.csv"))
    assert log.contents() == []
    assert list((log.path / "batches").iterdir()) == []
