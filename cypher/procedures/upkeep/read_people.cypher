// The revision of each of LPaMI's people: a digest of what their part of the graph was built from, or 'unfinished'.
MATCH (p:Person) WHERE p.lpami_revision IS NOT NULL
RETURN p.id AS person, p.lpami_revision AS revision
