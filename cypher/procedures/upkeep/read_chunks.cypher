// The chunks of each of $chains, given as [person, kind, instant], that start at that instant or later. Each is
// [its key, the next one's key, its first piece's hash, how many pieces and how many events it has].
UNWIND $chains AS chain
UNWIND [false, true] AS date_only
MATCH (c:LPaMIChunk) WHERE c.person = chain[0] AND c.kind = chain[1] AND c.date_only = date_only AND c.at >= chain[2]
OPTIONAL MATCH (c)-[:PRECEDES]->(next)
RETURN chain[0] AS person, collect([c.key, next.key, c.head, c.pieces, c.events]) AS chunks
