// Joins the chains of events and of visits across each of $pairs, given as [earlier key, later key].
UNWIND $pairs AS pair
CALL (pair) {
  MATCH (earlier:LPaMIChunk {key: pair[0]})-[:LAST]->(e)<-[:MADE_OF]-(v)
  MATCH (later:LPaMIChunk {key: pair[1]})-[:FIRST]->(next_e)<-[:MADE_OF]-(next_v)
  CALL (earlier, e, v) {
    MATCH (earlier)-[precedes:PRECEDES]->()
    MATCH (e)-[next:NEXT]->()
    MATCH (v)-[then:THEN]->()
    DELETE precedes, next, then
  }
  WITH earlier, later, e, v, next_e, next_v,
       duration.inSeconds(coalesce(e.end, e.at), next_e.at).seconds AS event_gap,
       duration.inSeconds(v.end, next_v.at).seconds AS visit_gap
  CREATE (earlier)-[:PRECEDES]->(later),
         (e)-[:NEXT {seconds: CASE WHEN event_gap > 0 THEN event_gap ELSE 0 END}]->(next_e),
         (v)-[:THEN {seconds: CASE WHEN visit_gap > 0 THEN visit_gap ELSE 0 END}]->(next_v)
} IN TRANSACTIONS OF 5000 ROWS
