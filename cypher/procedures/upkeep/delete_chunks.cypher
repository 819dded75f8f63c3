// Deletes the chunks with $keys: their events, their visits, and the days that this leaves empty.
UNWIND $keys AS key
CALL (key) {
  MATCH (first)<-[:FIRST]-(c:LPaMIChunk {key: key})-[:LAST]->(last)
  MATCH path = shortestPath((first)-[:NEXT*0..]->(last))
  UNWIND nodes(path) AS e
  MATCH (e)<-[:MADE_OF]-(v)<-[:INCLUDES]-(day)
  WITH c, collect(e) + collect(DISTINCT v) AS doomed, collect(DISTINCT day) AS days
  FOREACH (node IN doomed | DETACH DELETE node)
  DETACH DELETE c
  WITH days
  UNWIND days AS day
  WITH day WHERE NOT EXISTS { (day)-[:INCLUDES]->() }
  DETACH DELETE day
} IN TRANSACTIONS OF 200 ROWS
