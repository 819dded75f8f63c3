// Marks $people as unfinished, creating those that are new.
UNWIND $people AS person
MERGE (p:Person {id: person})
SET p.revision = 'unfinished'
