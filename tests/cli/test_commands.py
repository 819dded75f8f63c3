import subprocess
import sys

import pytest

from tests.conftest import Command

DAYS = {1: "home work gym", 2: "home work gym", 3: "home work [bold]bar", 8: "home gym"}
LOG = (
    "time,label\n"
    + "".join(
        f"2024-01-{day:02} {8 + hour}:00,{label}\n"
        for day, labels in DAYS.items()
        for hour, label in enumerate(labels.split())
    )
    + "\x1b[2Jnever,home\n"
)


@pytest.fixture(scope="module")
def lpami(new_log, neo4j, tmp_path_factory):
    source = tmp_path_factory.mktemp("cli") / "log.csv"
    source.write_text(LOG)
    with new_log() as log:
        command = Command(log.path, neo4j)
        command.source, command.summary = source, command.text("import", source)
        yield command


def test_an_import_says_what_it_assumed_and_counted(lpami):
    assert "local to Europe/Paris" in lpami.summary
    assert "of kind activity" in lpami.summary
    assert "12 rows read: 11 stored, 0 repeated or already known, 1 rejected." in lpami.summary
    assert "1 person, 0 already known." in lpami.summary
    again = lpami.json("import", lpami.source)
    assert (again["read"], again["stored"], again["already_known"], again["rejected"]) == (12, 0, 11, 1)


def test_rejected_rows_are_listed_and_cannot_drive_the_terminal(lpami):
    assert [(row["row"], row["reason"]) for row in lpami.json("rejected")] == [(13, "unreadable time")]
    assert "\\x1b[2Jnever" in lpami.text("rejected")
    assert "\x1b" not in lpami.summary


def test_mine_as_json(lpami):
    result = lpami.json("mine", "--shape", "sequence", "--granularity", "day", "--support", "50%")
    assert result["windows"] == 4
    assert [(p["nodes"], p["edges"], p["support"]) for p in result["patterns"]] == [
        (["home", "work"], [[0, 1]], 3),
        (["work", "gym"], [[0, 1]], 2),
        (["home", "work", "gym"], [[0, 1], [1, 2]], 2),
    ]
    assert result["patterns"][1]["windows"] == [{"person": "me", "window": f"2024-01-0{day}"} for day in (1, 2)]
    assert result["patterns"][1]["median_gaps"] == [3600]


def test_mine_as_text_with_filters(lpami):
    table = lpami.text("mine", "--granularity", "day", "--without", "work", "--bridge", "--weekday", "mon,wed")
    assert [line.split()[:5] for line in table.splitlines()[2:]] == [
        ["2", "67%", "home", "→", "gym"],
        ["1", "33%", "home", "→", "[bold]bar"],
    ]


def test_a_terminal_without_unicode_still_gets_the_table(lpami):
    assert "home \\u2192 work" in lpami.text("mine", PYTHONIOENCODING="ascii")


def test_an_empty_result_names_a_support(lpami):
    assert "try --support 3" in lpami.text("mine", "--granularity", "day", "--support", "4")
    assert lpami.json("mine", "--support", "40")["patterns"] == []


def test_a_limit_is_an_error_and_never_a_cut(lpami):
    assert "more than 3 patterns" in lpami.error("mine", "--support", "1", "--max-patterns", "3", "--json")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--algorithm closed --support 2", [("home work", 3), ("home work gym", 2)]),
        ("--algorithm gaston --support 2 --shape aligned", [("home work gym", 2)]),
        ("--algorithm kfism --nodes 3 -k 1", [("home work gym", 2)]),
        ("--support 2 --containing gym --min-edges 2", [("home work gym", 2)]),
        ("--algorithm grami --support 2 --min-edges 4", [("home work gym home work", 2)]),
        ("--by person --limit 1 --containing gym", [("home gym", 1)]),
    ],
)
def test_each_algorithm(lpami, options, expected):
    patterns = lpami.json("mine", "--granularity", "day", *options.split())["patterns"]
    assert [(" ".join(pattern["nodes"]), pattern["support"]) for pattern in patterns] == expected


def test_a_shape_that_does_not_suit_the_algorithm(lpami):
    assert "Use --shape cumulated" in lpami.error("mine", "--algorithm", "single", "--shape", "merged")


def test_the_aligned_view_shows_the_typical_day(lpami):
    assert "Typical day: home (3) → work (3) → gym (2)" in lpami.text("view", "--shape", "aligned")
    [graph] = lpami.json("view", "--shape", "aligned", "--granularity", "month")["graphs"]
    assert graph["days"]["2024-01-08"] == ["home", None, "gym"]
    assert graph["typical_day"][2] == {"label": "gym", "column": 2, "days": 3}


def test_view(lpami):
    [graph] = lpami.json("view", "--since", "2024-01-08", "--group", "gym=sport")["graphs"]
    assert (graph["window"], graph["nodes"], graph["edges"]) == ("2024-W02", ["home", "sport"], [[0, 1]])
    assert "[bold]bar  home" in lpami.text("view", "--shape", "cumulated")


def test_query(lpami):
    query = "MATCH (o:OOI) RETURN o.label AS label, o.visits AS visits ORDER BY visits DESC LIMIT 1"
    assert lpami.json("query", query) == [{"label": "home", "visits": 4}]
    assert lpami.text("query", query).split() == ["label", "visits", "home", "4"]


def test_a_missing_file(lpami):
    assert "There is no file absent.csv" in lpami.error("import", "absent.csv", "--json")


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"numpy", "neo4j"}),
        ("mine --graphs graphs.txt --support 1 --output found.txt", {"neo4j", "pyspark", "pyarrow", "psutil"}),
    ],
)
def test_a_command_loads_only_what_it_needs(command, unwanted, tmp_path):
    (tmp_path / "graphs.txt").write_text("t # 0\nv 0 home\nv 1 work\ne 0 1 0\n")
    arguments = [sys.executable, "-X", "importtime", "-m", "lpami", *command.split()]
    report = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "lpami.cli.main" in loaded
    assert unwanted.isdisjoint(loaded)


def test_the_miners_load_without_numba():
    script = "import sys, lpami.miners; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "lpami.miners" in loaded
    assert {"neo4j", "pyspark", "pyarrow", "numba"}.isdisjoint(loaded)
