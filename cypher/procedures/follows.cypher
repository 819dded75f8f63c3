// What follows a label, and after how long.
// Parameters:
//   $label: label   the label to start from
// Columns:
//   label            the one that comes next
//   count, share     how often, and as a part of all
//   median_seconds   from the end of the earlier visit to the start of the later
//   people           how many do it
// include fragments/visits_in_period
WHERE v.label = $label AND v.kind = $kind
WITH p, v SKIP 0
MATCH (v)-[then:THEN]->(neighbour)
WITH p, neighbour.label AS label, then.seconds AS seconds
// include fragments/rank_neighbours
