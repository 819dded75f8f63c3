// How many chunks the graph holds.
MATCH (c:LPaMIChunk)
RETURN count(c) AS chunks
