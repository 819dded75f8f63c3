// The chunks of $people, each as [its key, the next one's key, its first piece's hash, how many pieces it has].
UNWIND $people AS person
MATCH (c:LPaMIChunk {person: person})
OPTIONAL MATCH (c)-[:PRECEDES]->(next)
RETURN person, collect([c.key, next.key, c.head, c.pieces]) AS chunks
