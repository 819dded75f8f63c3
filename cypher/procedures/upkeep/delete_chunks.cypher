// Deletes a chunk: its events, its visits, and the days that this leaves empty. An item is its key.
// include upkeep/each_item
CALL (item) {
  MATCH (first)<-[:FIRST]-(c:LPaMIChunk {key: item})-[:LAST]->(last)
  MATCH path = shortestPath((first)-[:NEXT*0..]->(last))
  UNWIND nodes(path) AS e
  MATCH (e)<-[:MADE_OF]-(v:Visit)<-[:INCLUDES]-(day:Day)
  WITH c, collect(e) + collect(DISTINCT v) AS doomed, collect(DISTINCT day) AS days
  FOREACH (node IN doomed | DETACH DELETE node)
  DETACH DELETE c
  WITH days
  UNWIND days AS day
  WITH day WHERE NOT EXISTS { (day)-[:INCLUDES]->() }
  DETACH DELETE day
}
