"""Which kind a command is about, in a log that has several."""

import pytest

from lpami import InputError
from tests.conftest import Command

STOPS = {"place": "home office shop", "scene": "mountain forest", "timeuse": "eating working relaxing sleeping"}


@pytest.fixture(scope="module")
def mixed(new_log, tmp_path_factory):
    with new_log() as log:
        for kind, labels in STOPS.items():
            rows = (
                f"2024-01-0{day} {hour}:00,{label}\n" for day in "123" for hour, label in enumerate(labels.split(), 8)
            )
            source = tmp_path_factory.mktemp(kind) / "log.csv"
            source.write_text("time,label\n" + "".join(rows))
            log.imports.add(source, kind=kind)
        yield log


def test_guesses_are_not_the_default_however_many_they_are(mixed):
    assert [(held.kind, held.visits) for held in mixed.contents()] == [("place", 9), ("scene", 6), ("timeuse", 12)]
    assert mixed.view().selection.kind == "place"


def test_labels_choose_their_kind(mixed):
    days = mixed.view(granularity="day")
    assert len(days.search("mountain -> forest").exact) == len(mixed.db.query(days.cypher("mountain -> forest"))) == 3
    assert "mountain" in str(days.story("mountain -> forest").to_dict())
    assert {mixed.view(**{name: "forest"}).selection.kind for name in ("labels", "without")} == {"scene"}


@pytest.mark.parametrize(("kind", "query"), [("place", "mountain"), (None, "home -> mountain")])
def test_a_label_of_another_kind_is_named_as_that(mixed, kind, query):
    with pytest.raises(InputError, match="'mountain', which is of the kind scene"):
        mixed.view(kind=kind).search(query)


def test_commands_say_which_kind_they_chose(mixed, neo4j):
    lpami = Command(mixed.path, neo4j)
    assert "the kind place. Add --kind for scene or timeuse." in lpami.start("routines").communicate()[1]
    assert "the kind scene" in lpami.start("search", "mountain").communicate()[1]
    assert "--kind" not in lpami.start("routines", "--kind", "scene").communicate()[1]
    [pattern] = lpami.json("mine", "--containing", "forest", "--granularity", "day", "--support", 3)["patterns"]
    assert set(pattern["nodes"]) == {"mountain", "forest"}


def test_mining_a_file_spares_an_imported_log(mixed, neo4j, write):
    source, graphs = mixed.imports.all()[0].source, write("t # 0\nv 0 a\nv 1 b\ne 0 1 0\n", "graphs")
    assert "a log that was imported" in Command(mixed.path, neo4j).error("mine", "--graphs", graphs, "--output", source)
