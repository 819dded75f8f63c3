import pytest

from lpami import InputError


def test_values_come_back_plain(log, write):
    log.imports.add(write("time,label,lat,lon\n2024-03-09T18:30:00.250+05:30,gym,1.5,2.5\n"))
    [row] = log.db.query("MATCH (e:Event {label: $label})<--(:Visit)<--(d:Day) RETURN e, d.date", {"label": "gym"})
    assert row["e"]["at"] == "2024-03-09T18:30:00.250000+05:30"
    assert row["e"]["location"] == {"longitude": 2.5, "latitude": 1.5}
    assert row["d.date"] == "2024-03-09"


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Event)",
        "CALL db.createLabel('Other')",
        "CREATE INDEX FOR (e:Event) ON (e.label)",
        "LOAD CSV FROM 'file:///none.csv' AS line RETURN line",
        "SHOW TRANSACTIONS",
        "SHOW USERS",
    ],
)
def test_only_reading_the_graph_is_allowed(log, cypher, query):
    with pytest.raises(InputError, match="only read"):
        log.db.query(query)
    assert cypher("MATCH (n) RETURN count(n)") == [[0]]


def test_a_syntax_error_gives_its_place(log):
    with pytest.raises(InputError, match=r"line 2, column 1\b"):
        log.db.query("MATCH (n)\nRETRUN n")
