// The visits in order.
// Columns:
//   person, label
//   at, end         zoned times; or dates, for a visit with no time of day
//   events          how many the visit is made of
// include fragments/visits_in_period
WHERE v.kind = $kind
WITH p.id AS person, v, v.at AS at, v.date_only AS date_only ORDER BY person, at, v.seq
RETURN person, CASE WHEN date_only THEN date(at) ELSE at END AS at,
       CASE WHEN date_only THEN date(v.end) ELSE v.end END AS end, v.label AS label, v.events AS events
