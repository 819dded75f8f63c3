// Each person's revision: a digest of what their part of the graph was built from, or 'unfinished'.
MATCH (p:Person)
RETURN p.id AS person, p.revision AS revision
