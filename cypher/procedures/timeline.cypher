// The visits in order.
// Columns:
//   person, label
//   at, end         zoned times
//   events          how many the visit is made of
// include fragments/visits_in_period
WHERE v.kind = $kind
RETURN p.id AS person, v.at AS at, v.end AS end, v.label AS label, v.events AS events
ORDER BY person, at, v.seq
