// Marks $people as unfinished, creating those that are new. Returns the ids that others' nodes have taken.
UNWIND $people AS person
MERGE (p:Person {id: person})
ON CREATE SET p.lpami_revision = 'unfinished'
WITH p, p.lpami_revision IS NOT NULL AS ours
SET (CASE WHEN ours THEN p END).lpami_revision = 'unfinished'
RETURN collect(CASE WHEN NOT ours THEN p.id END) AS taken
