import csv
import json
from xml.etree import ElementTree

import networkx as nx
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpami import InputError, miners
from tests import oracle
from tests.conftest import Command
from tests.graphs import snapshot
from tests.lives import random_events, write_events
from tests.pictures import TEMPLE_OR_FLOWER, save, scene

FORMULA = '=HYPERLINK("x","<b>&")'
AWKWARD = [
    ["person", "time", "place", "lat", "lon", "id", "kind", "user", "start", "note"],
    ["007", "2024-03-31T01:59:59.123456+01:00", FORMULA, "-1.25", "0.1", "1", "k", "u", "s", "'quoted"],
    ["007", "2024-03-31T00:59:59.123456+00:00", "+49 bar", "91", "2", "-5", "", "", "", "@a"],
    ["007", "2024-03-31T00:59:59.123456+00:00", "Café", "", "", "", "", "", "", "-x"],
    ["-b", "1850-01-01 10:00", "NA", "", "", "", "", "", "", "a,b"],
]
LIFE = [(person, FORMULA if label == "cafe" else label, *times) for person, label, *times in random_events(5, 2, 150)]


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter() if element.text and element.text.strip()]


def test_exported_events_import_again_to_the_same_graph(new_log, cypher, tmp_path, write):
    with (tmp_path / "awkward.csv").open("w", newline="") as file:
        csv.writer(file).writerows(AWKWARD)
    photo = save(tmp_path / "a  b.jpg", scene("flower"), "2024:07:10 12:00:00", position=(35.68, 139.69))
    with new_log() as log:
        log.imports.add(tmp_path / "awkward.csv", person_column="person", time_column="time")
        log.imports.add(write_events(tmp_path / "life.csv", LIFE), photo, labels=write(TEMPLE_OR_FLOWER, "labels.txt"))
        log.corrections.rename("Café", "+49 bar")
        before, [[events]] = snapshot(cypher), cypher("MATCH (e:Event) RETURN count(e)")
        assert [log.export.events(tmp_path / name) for name in ("out.csv", "out.parquet")] == [events] * 2
        assert log.export.events(tmp_path / "some.csv", people="007", kind="place", since="2024-03-31") == 3
        assert log.imports.add(tmp_path / "out.csv", dry_run=True).stored == 0
        with pytest.raises(InputError, match="would be overwritten"):
            log.export.events(tmp_path / "life.csv")
    cells = {cell for row in table(tmp_path / "out.csv") for cell in row.values()}
    assert {cell for cell in cells if cell.startswith(("=", "+", "-", "@"))} == {"-1.25", "-5"}
    for name in ("out.csv", "out.parquet"):
        with new_log() as log:
            assert log.imports.add(tmp_path / name).rejected == 0
            assert snapshot(cypher) == before


def test_visits_views_and_patterns(log, neo4j, tmp_path):
    log.imports.add(write_events(tmp_path / "life.csv", LIFE))
    lpami, view, chain = Command(log.path, neo4j), log.view(), oracle.chains(LIFE)["p1"]
    assert lpami.json("export", "visits", tmp_path / "v.csv", "--person", "p1")["visits"] == len(chain)
    assert [(row["label"].lstrip("'"), row["at"], int(row["seconds"])) for row in table(tmp_path / "v.csv")] == [
        (visit.label, visit.at.isoformat(), (visit.end - visit.at).total_seconds()) for visit in chain
    ]
    log.export.visits(tmp_path / "v.parquet", people="p1")
    assert pq.read_table(tmp_path / "v.parquet")["at"].to_pylist() == [visit.at for visit in chain]

    for shape in ("sequence", "merged", "aligned", "cumulated"):
        log.export.view(tmp_path / "g.graphml", view, shape)
        read, whole = nx.read_graphml(tmp_path / "g.graphml"), nx.disjoint_union_all(view.to_networkx(shape))
        assert [*read.nodes(data="label")] == [(f"n{node}", label) for node, label in whole.nodes(data="label")]
        assert [*read.edges(data=True)] == [(f"n{a}", f"n{b}", data) for a, b, data in whole.edges(data=True)]
    lpami.text("export", "view", tmp_path / "g.gspan")
    from_file = miners.frequent(miners.read_graphs(tmp_path / "g.gspan", True), 6)
    assert [(p.nodes, p.edges, p.support) for p in from_file] == [(p.nodes, p.edges, p.support) for p in view.mine(6)]

    for name in ("p.csv", "p.json", "p.svg"):
        lpami.text("export", "patterns", tmp_path / name, "--support", 6, "--where")
    patterns = view.mine(6)
    assert json.loads((tmp_path / "p.json").read_text()) == patterns.to_dict()
    assert [(row["pattern"], int(row["support"])) for row in table(tmp_path / "p.csv")] == [
        ("'" * str(p).startswith("=") + str(p), p.support) for p in patterns
    ]
    for drawing in (
        (tmp_path / "p.svg").read_text(),
        view._repr_svg_(),
        view.mine(6, containing=[FORMULA])._repr_svg_(),
    ):
        assert FORMULA in texts(drawing)
    assert ".graphml" in lpami.error("export", "view", tmp_path / "g.pdf")


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=6),
    st.text(max_size=60),
    st.booleans(),
)
def test_any_pattern_draws_itself(edges, label, directed):
    graph = (nx.DiGraph if directed else nx.Graph)(edges)
    nx.set_node_attributes(graph, {node: f"{node}{label}" for node in graph}, "label")
    pattern = miners.maximal([graph], 1)[0]
    drawn = ElementTree.fromstring(pattern._repr_svg_())
    boxes = [(box.get("x"), box.get("y")) for box in drawn.iterfind(".//{*}rect[@rx]")]
    assert len(set(boxes)) == len(pattern.nodes)
    assert len(drawn.findall(".//{*}path[@stroke]")) == len(pattern.edges)


def test_a_visit_ends_at_its_own_offset_and_patterns_go_from_any_list(log, write, tmp_path):
    flight = "2025-03-31T12:00:00+09:00,2025-03-31T18:00:00-07:00"
    log.imports.add(write(f"label,start,end\nhotel,2025-03-31T08:00+09:00,\nflight,{flight}\n"))
    log.export.visits(tmp_path / "visits.csv")
    assert flight in (tmp_path / "visits.csv").read_text().replace('"', "")
    assert log.export.patterns(tmp_path / "patterns.json", [*log.view().mine(1)]) == 1
    with pytest.raises(InputError, match="must end in"):
        log.export.patterns(tmp_path / "patterns.parquet", log.view().mine(1))
