"""Events and routines as RDF. Turtle is written as it goes; any other syntax is converted from it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

if TYPE_CHECKING:
    import pyarrow as pa

SYNTAXES = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".owl": "xml", ".jsonld": "json-ld"}
PREFIXES = """@prefix : <urn:lpami:terms#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix geo: <http://www.w3.org/2003/01/geo/wgs84_pos#> .
"""
_NUMBERS = {"location.lat": "geo:lat", "location.lon": "geo:long", "confidence": ":confidence"}


def event_statements(events: "pa.Table") -> Iterator[str]:
    """From a table as `export events` has it. A context is also an instance of its class in the ontology."""
    from lpami.core.iso_times import iso_text

    for name in ("at", "end"):
        events = events.set_column(
            events.column_names.index(name), name, iso_text(events[name], events[f"{name}.offset"])
        )
    for row in (row for part in events.to_batches(10_000) for row in part.to_pylist()):
        is_context = row["kind"] == "context" and row.get("origin") == "inferred"
        classes = [f"<urn:lpami:context#{quote(name)}>" for name in row["label"].split(" + ") if is_context]
        facts = [
            ("a", ", ".join([":Event", *classes])),
            (":person", _person(row["person"])),
            ("rdfs:label", _text(row["label"])),
            *((f":{name}", _text(row[name])) for name in ("kind", "origin") if row.get(name)),
            *(
                (term, f'"{row[name]}"^^xsd:dateTime')
                for name, term in (("at", ":start"), ("end", ":end"))
                if row[name]
            ),
            *((term, f'"{row[name]}"^^xsd:double') for name, term in _NUMBERS.items() if row[name] is not None),
        ]
        yield _statement(f"<urn:lpami:event:{row['id']}>", facts)


def routine_statement(number: int, kind: str, routine: Mapping[str, Any]) -> str:
    """From `Routine.to_dict`."""
    rhythm = routine["rhythm"]
    facts = [
        ("a", ":Routine"),
        ("rdfs:label", _text(routine["text"])),
        (":kind", _text(kind)),
        (":steps", f"({' '.join(map(_text, routine['nodes']))})"),
        *((":person", _person(person)) for person in routine["people"]),
        *((":weekday", _text(day)) for day in rhythm["weekdays"]),
        *([(":usualTime", f'"{rhythm["time"]}:00"^^xsd:time')] if rhythm["time"] else []),
        (":occasions", str(routine["occasions"])),
        (":lift", f'"{routine["lift"]}"^^xsd:double'),
        *((":seenOn", f'"{day}"^^xsd:date') for day in sorted({day["date"] for day in routine["days"]})),
    ]
    return _statement(f"<urn:lpami:routine:{number}>", facts)


def person_statement(person: str) -> str:
    return _statement(_person(person), [("a", ":Person"), ("rdfs:label", _text(person))])


def in_syntax(turtle: Iterable[str], ending: str) -> Iterable[str]:
    if ending == ".ttl":
        return turtle
    import rdflib

    return [rdflib.Graph().parse(data="".join(turtle), format="turtle").serialize(format=SYNTAXES[ending])]


def _statement(subject: str, facts: Iterable[tuple[str, str]]) -> str:
    return f"\n{subject} " + " ;\n    ".join(map(" ".join, facts)) + " .\n"


def _person(name: str) -> str:
    return f"<urn:lpami:person:{quote(name, safe='')}>"


def _text(text: str) -> str:
    """JSON's escapes are Turtle's too."""
    return json.dumps(text, ensure_ascii=False)
