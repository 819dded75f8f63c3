"""Runs an analyst's own Cypher, if it only reads the graph."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from neo4j import exceptions, graph, spatial, time

from lpami.core.errors import InputError
from lpami.cypher.client import Client, Row

# These count as reading, yet reach files, the network or the server's other clients.
_REFUSED_OPERATORS = ("LoadCSV", "ShowSettings", "ShowTransactions", "TerminateTransactions")
_PLAN_PREFIX = re.compile(r"\s*(EXPLAIN|PROFILE)\b", re.IGNORECASE)


def run_query(client: Client, query: str, parameters: Mapping[str, Any]) -> list[Row]:
    """Rows of plain values: nodes and relationships become their properties, and times ISO 8601 text."""
    if not query.strip():
        raise InputError("The query is empty.")
    if _PLAN_PREFIX.match(query):
        raise InputError("This runs queries for their rows. Leave out EXPLAIN or PROFILE.")
    with client.session(write=False) as session, session.begin_transaction() as transaction:
        try:
            plan = transaction.run(f"EXPLAIN\n{query}", dict(parameters)).consume()
            if plan.query_type != "r" or any(name.startswith(_REFUSED_OPERATORS) for name in _operators(plan.plan)):
                raise InputError(
                    "Queries may only read the graph, because it is derived from the data folder. "
                    "Add events with `lpami import`."
                )
            return [_plain(dict(record)) for record in transaction.run(query, dict(parameters))]
        except exceptions.ClientError as error:
            raise InputError(f"Neo4j refused the query: {_without_prefix(error.message or '')}") from error


def _without_prefix(message: str) -> str:
    """Renumber an error's position as if the query had no EXPLAIN line before it."""
    position = r"\(line (\d+), column (\d+) \(offset: \d+\)\)"
    return re.sub(position, lambda match: f"(line {int(match[1]) - 1}, column {match[2]})", message)


def _operators(plan: Mapping[str, Any] | None) -> Iterator[str]:
    if plan:
        yield plan["operatorType"]
        for child in plan.get("children", ()):
            yield from _operators(child)


def _plain(value: Any) -> Any:
    match value:
        case time.DateTime() | time.Time():
            return re.sub(r"\.0{9}|(?<=\.\d{6})000", "", value.iso_format())
        case time.Date() | time.Duration():
            return value.iso_format()
        case spatial.WGS84Point():
            return dict(zip(("longitude", "latitude", "height"), value, strict=False))
        case graph.Path():
            return [_plain(node) for node in value.nodes]
        case Mapping():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple() | bytes():
            return [_plain(item) for item in value]
        case float() if value - value != 0:  # JSON has no NaN or infinity
            return str(value)
        case _:
            return value
