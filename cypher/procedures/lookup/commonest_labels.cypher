// The two labels of $kind that $person visits most.
// Columns: label.
MATCH (:Person {id: $person})-[:HAS]->(o:OOI {kind: $kind})
RETURN o.label AS label ORDER BY o.visits DESC, label LIMIT 2
