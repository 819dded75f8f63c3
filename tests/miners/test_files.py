import gzip

import networkx as nx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lpami import InputError, miners
from tests.graph_oracle import form_of

CLEAN = "t # 0\nv 0 café bar\nv 1 b\ne 0 1 x\nt # 1\nv 0 b\nv 1 café bar\ne 1 0 x\n"


def mined(path):
    return [(p.nodes, p.edge_labels, p.support, p.graphs) for p in miners.frequent(miners.read_graphs(path), 1)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.strip(),
        CLEAN.replace("t # 1", "t # 0"),
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN + "t # -1\n",
        CLEAN.replace("\n", " \r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" 0 ", "\t0  ").replace("t # ", "  T "),
        CLEAN.replace("café bar", '"caf\\u00e9 bar"', 1),
        CLEAN.replace("v 1", "v 2000000000").replace("e 0 1", "e 0 2000000000").replace("e 1", "e 2000000000"),
        CLEAN.replace("e 0 1 x", "e 0 1 x\n# twice\ne 0 1 x\nx 1 2 3"),
        CLEAN.replace("t # 0\n", "# t 1\n").replace("v 1 b\ne 0 1 x", "e 0 1 x\nv 1 b"),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(write, content):
    assert mined(write(content)) == [(("café bar", "b"), ("x",), 2, (0, 1))]


def test_a_gzipped_file_with_many_labels(write):
    text = "".join(f"t # {n + 7}\nv 5 a{n}\nv 3 b\ne 5 3\n" for n in range(5000))
    patterns = miners.frequent(miners.read_graphs(write(gzip.compress(text.encode()), "graphs.gz")), 1)
    assert (len(patterns), patterns[1].edge_labels, [*patterns[1].occurrences()]) == (5000, None, [(8, (5, 3))])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no graph"),
        ("time,label\n", "line 1 is 'time,label', but it should start with t, v or e"),
        ("t # 0\r\nv 0 a\r\nv x b\r\n", "line 3 is 'v x b', but a node's id must be"),
        ("v 0 a\ne 0\n", "line 2 .* an edge needs two"),
        ("v 99999999999999999999999 a\n", "line 1 .* whole number"),
        ("v 0\n", "no label"),
        ("v 0 a\nv 1 a\n v 0 b\n", "line 3 .* already has"),
        ("t # 0\nv 0 a\nv 1 a\ne 0 1\nt # 1\nv 0 a\ne 0 1 0\n", "line 7 is 'e 0 1 0', but its graph has no node"),
        ("v 0 a\nt # -1\nv 1 a\n", "line 3 .* closed the last graph"),
        ("v 0 a # first\n", "a line of its own"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:12] + bytes(range(200, 240)), "cannot be read"),
        ("v 0 3 12\n", "too many numbers"),
        ('v 0 "a\n', "not a JSON string"),
        (b"\x89PNG\r\n\0\0\0", "not text"),
    ],
)
def test_a_bad_file_is_refused_with_the_line(write, content, message):
    with pytest.raises(InputError, match=message):
        miners.read_graphs(write(content))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.lists(st.text() | st.sampled_from(["1 2", "#", "a\nv 9 b", '"', " "]), min_size=4, max_size=4), st.booleans())
def test_written_patterns_read_back_whatever_their_labels(tmp_path, labels, directed):
    graph = (nx.DiGraph if directed else nx.Graph)([(0, 1, {"label": labels[3] + "."}), (2, 1, {"label": "x"})])
    nx.set_node_attributes(graph, dict(enumerate(labels)), "label")
    patterns = miners.frequent([graph], 1)
    patterns.write(tmp_path / "out.gz")
    again = miners.frequent(miners.read_graphs(tmp_path / "out.gz", directed), 1)
    assert {form_of(pattern)[0] for pattern in again} == {form_of(pattern)[0] for pattern in patterns}


def test_the_written_form(write, tmp_path):
    miners.frequent(miners.read_graphs(write(CLEAN)), 2).write(tmp_path / "out", where=True)
    assert (tmp_path / "out").read_text() == 't # 0 * 2\nv 0 "café bar"\nv 1 b\ne 0 1 x\nx 0 1\n\n'
