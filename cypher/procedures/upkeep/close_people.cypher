// Marks each of $people, given as [id, revision], as finished. A person with no events left is deleted.
UNWIND $people AS person
MATCH (p:Person {id: person[0]})
SET p.lpami_revision = person[1]
WITH p WHERE NOT EXISTS { (p)-[:LIVED]->() }
DETACH DELETE p
