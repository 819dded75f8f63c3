// Builds a person's cumulated view anew.
// include upkeep/each_item
CALL (p) {
  MATCH (p)-[:HAS]->(old:OOI)
  DETACH DELETE old
}
CALL (p) {
  MATCH (p)-[:LIVED]->()-[:INCLUDES]->(v)
  OPTIONAL MATCH (v)-[:THEN]->(next)
  WITH v.kind AS kind, v.label AS label, next.label AS next_label, count(*) AS count
  WITH kind, label, sum(count) AS visits, collect([next_label, count]) AS leads
  CREATE (p)-[:HAS]->(o:OOI {person: p.id, kind: kind, label: label, visits: visits})
  // Each node is listed under its own label, and each edge under its target's, to pair them by grouping.
  WITH o, kind, label, leads
  UNWIND leads + [[label, null]] AS lead
  WITH kind, lead[0] AS target_label,
       collect(CASE WHEN lead[1] IS NULL THEN o END)[0] AS target,
       collect(CASE WHEN lead[1] IS NOT NULL THEN [o, lead[1]] END) AS sources
  WHERE target IS NOT NULL
  UNWIND sources AS source
  WITH source[0] AS origin, source[1] AS count, target
  CREATE (origin)-[:LEADS_TO {count: count}]->(target)
}
