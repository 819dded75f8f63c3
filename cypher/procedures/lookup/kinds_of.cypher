// The kinds that have any of $labels, for $people or for everyone; ordered as in the catalogue.
// Columns: kind.
MATCH (p:Person)-[:HAS]->(o:OOI) WHERE ($people IS NULL OR p.id IN $people) AND o.label IN $labels
WITH o.kind AS kind, sum(o.visits) AS visits
RETURN kind ORDER BY kind IN ['context', 'timeuse'], visits DESC, kind
