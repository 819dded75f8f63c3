// What the graph holds: the most visited kind first, but those that LPaMI guesses last.
// Columns, one row per kind: kind, visits, people (ids), labels.
MATCH (p:Person)-[:HAS]->(o:OOI) WHERE p.lpami_revision IS NOT NULL
RETURN o.kind AS kind, sum(o.visits) AS visits,
       collect(DISTINCT o.person) AS people, collect(DISTINCT o.label) AS labels
ORDER BY kind IN ['context', 'timeuse'], visits DESC, kind
