// Deletes a chunk: its events, and the visits and days that this leaves empty. An item is its key.
// include upkeep/each_item
CALL (item) {
  MATCH (first)<-[:FIRST]-(c:LPaMIChunk {key: item})-[:LAST]->(last)
  MATCH path = shortestPath((first)-[:NEXT*0..]->(last))
  UNWIND nodes(path) AS e
  MATCH (e)<-[:MADE_OF]-(v:Visit)<-[:INCLUDES]-(day:Day)
  WITH c, collect(e) AS events, collect(DISTINCT v) AS visits, collect(DISTINCT day) AS days
  FOREACH (e IN events | DETACH DELETE e)
  DETACH DELETE c
  WITH visits, days
  CALL (visits) {
    UNWIND visits AS v
    WITH v WHERE NOT EXISTS { (v)-[:MADE_OF]->() }
    DETACH DELETE v
  }
  UNWIND days AS day
  WITH day WHERE NOT EXISTS { (day)-[:INCLUDES]->() }
  DETACH DELETE day
}
