// The kinds that have any of $labels, for $people or for everyone; the most visited first.
// Columns: kind.
MATCH (p:Person)-[:HAS]->(o:OOI) WHERE ($people IS NULL OR p.id IN $people) AND o.label IN $labels
WITH o.kind AS kind, sum(o.visits) AS visits
RETURN kind ORDER BY visits DESC, kind
