// Joins the chains of events and of visits between two chunks. An item is [the earlier key, the later key, the seconds
// between their visits]. With -1 for those, the visits are one and the same, or are in no known order.
// include upkeep/each_item
MATCH (earlier:LPaMIChunk {key: item[0]})-[:LAST]->(e)<-[:MADE_OF]-(v)
WITH item, earlier, e, v
MATCH (later:LPaMIChunk {key: item[1]})-[:FIRST]->(next_e)<-[:MADE_OF]-(next_v)
WITH item, earlier, later, e, v, next_e, next_v, duration.inSeconds(coalesce(e.end, e.at), next_e.at).seconds AS gap
CREATE (earlier)-[:PRECEDES]->(later), (e)-[:NEXT {seconds: CASE WHEN gap > 0 THEN gap ELSE 0 END}]->(next_e)
WITH v, next_v, item[2] AS seconds WHERE seconds >= 0
CREATE (v)-[:THEN {seconds: seconds}]->(next_v)
