// Cuts the chains of events and of visits after a chunk. An item is its key.
// include upkeep/each_item
MATCH (c:LPaMIChunk {key: item})-[:LAST]->(e)<-[:MADE_OF]-(v)
CALL (c, e, v) {
  MATCH (c)-[precedes:PRECEDES]->()
  MATCH (e)-[next:NEXT]->()<-[:MADE_OF]-(next_v)
  OPTIONAL MATCH (v)-[then:THEN]->(next_v)
  DELETE precedes, next, then
}
