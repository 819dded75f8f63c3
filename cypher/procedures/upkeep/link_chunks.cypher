// Joins the chains of events and of visits between two chunks. An item is [the earlier key, the later key].
// include upkeep/each_item
MATCH (earlier:LPaMIChunk {key: item[0]})-[:LAST]->(e)<-[:MADE_OF]-(v)
WITH item, earlier, e, v
MATCH (later:LPaMIChunk {key: item[1]})-[:FIRST]->(next_e)<-[:MADE_OF]-(next_v)
WITH earlier, later, e, v, next_e, next_v,
     duration.inSeconds(coalesce(e.end, e.at), next_e.at).seconds AS event_gap,
     duration.inSeconds(v.end, next_v.at).seconds AS visit_gap
CREATE (earlier)-[:PRECEDES]->(later),
       (e)-[:NEXT {seconds: CASE WHEN event_gap > 0 THEN event_gap ELSE 0 END}]->(next_e),
       (v)-[:THEN {seconds: CASE WHEN visit_gap > 0 THEN visit_gap ELSE 0 END}]->(next_v)
