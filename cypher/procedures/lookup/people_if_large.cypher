// Everyone's id, if the graph has enough visits that reading it on several threads pays.
// Columns: people.
MATCH (v:Visit)
WITH count(v) AS visits
RETURN CASE WHEN visits > 200000 THEN COLLECT { MATCH (p:Person) WHERE p.lpami_revision IS NOT NULL RETURN p.id } END AS people
