// The properties of a few events of each label of $kind. On a very large graph, a rare label may have none.
// Columns: label, events.
MATCH (v:Visit {kind: $kind}) WITH v LIMIT 300000
WITH v.label AS label, collect(v) AS visits
RETURN label, [v IN visits[..2] + visits[-2..] |
  COLLECT { MATCH (v)-[:MADE_OF]->(e) RETURN properties(e) LIMIT 1 }[0]] AS events
