// The kinds of which each of $people has any chunk.
UNWIND $people AS person
MATCH (c:LPaMIChunk) WHERE c.person = person AND c.kind IS NOT NULL AND c.date_only IS NOT NULL AND c.at IS NOT NULL
RETURN DISTINCT person, c.kind AS kind
