// The chunks that the graph holds for $people, each as [its key, the key of the chunk it is linked to].
UNWIND $people AS person
MATCH (c:LPaMIChunk {person: person})
OPTIONAL MATCH (c)-[:PRECEDES]->(next)
RETURN collect([c.key, next.key]) AS chunks
