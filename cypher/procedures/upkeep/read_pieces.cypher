// The chunks with $keys, each as [its key, its pieces' hashes, their numbers of events].
UNWIND $keys AS key
MATCH (c:LPaMIChunk {key: key})
RETURN collect([key, c.hashes, c.sizes]) AS chunks
