import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

GRAPHS = "t # 0\nv 0 a\nv 1 b\nv 2 c\ne 0 1 0\ne 1 2 0\nt # 1\nv 0 b\nv 1 a\ne 0 1 0\n"


@pytest.fixture
def mine(write, tmp_path):
    def run(*arguments, content=GRAPHS):
        """With no Java on the path, and a data folder that must not come into being."""
        command = [Path(sys.executable).with_name("lpami"), "mine", "--graphs", write(content, "graphs"), *arguments]
        environment = os.environ | {"PATH": "", "JAVA_HOME": "", "LPAMI_HOME": str(tmp_path / "home")}
        result = subprocess.run(command, capture_output=True, text=True, env=environment, cwd=tmp_path, check=False)
        assert not (tmp_path / "home").exists()
        return result

    return run


def test_a_file_is_directed_unless_told_otherwise(mine):
    assert "try --support 1" in mine("--support", "2").stdout
    assert mine("--support", "2", "--undirected").stdout.splitlines()[2].split() == ["2", "100%", "a", "—", "b"]


def test_json_and_output(mine, tmp_path):
    result = json.loads(mine("--support", "2", "--undirected", "--json", "--where", "--output", "found").stdout)
    assert result["patterns"] == [
        {"nodes": ["a", "b"], "edges": [[0, 1]], "support": 2, "edge_labels": ["0"], "graphs": [0, 1]}
    ]
    assert (tmp_path / "found").read_text() == "t # 0 * 2\nv 0 a\nv 1 b\ne 0 1 0\nx 0 1\n\n"


def test_one_graph_is_mined_as_single(mine):
    result = json.loads(mine("--support", "2", "--json", content="v 0 a\nv 1 a\nv 2 a\ne 0 1\ne 1 2\n").stdout)
    assert (result["algorithm"], [pattern["support"] for pattern in result["patterns"]]) == ("single", [2])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--output graphs", "would overwrite"),
        ("--output no/folder", "folder that exists"),
        ("--output found.jpg", "must end in .csv, .json, .svg, .txt"),
        ("--output found.csv.gz", "must end in"),
        ("--weekday sat", "do not apply"),
        ("--algorithm apriori", "Choose one of: frequent"),
        ("--support 1 --max-patterns 1 --output kept", "more than 1 pattern"),
    ],
)
def test_an_error_leaves_files_as_they_were(mine, tmp_path, arguments, message):
    (tmp_path / "kept").write_text("before")
    result = mine(*arguments.split())
    assert (result.returncode, result.stdout, message in result.stderr) == (1, "", True)
    assert ((tmp_path / "graphs").read_text(), (tmp_path / "kept").read_text()) == (GRAPHS, "before")
