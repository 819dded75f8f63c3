// Time spent by label and period. It is the time that the label's events cover, split at midnight: the pauses inside
// a visit take none, nor does an event with no end or no time of day, and events that overlap count once.
// Midnight is by the offset at the start of each unbroken stretch.
// Parameters:
//   $granularity: granularity = "month"   day, week, month, quarter, year or all
// Columns:
//   person, period, label
//   hours
//   visits                  that start in the period
// include fragments/people
// include fragments/period
MATCH (p)-[:LIVED]->(day) WHERE day.date <= $until
WITH p, day SKIP 0
MATCH (day)-[:INCLUDES]->(v) WHERE v.kind = $kind
WITH p, v.label AS label, collect(v) AS visits
CALL (visits) {
  UNWIND visits AS v
  RETURN date(v.at) AS date, 0 AS millis, 1 AS starts
  UNION ALL
  // include fragments/logged_stretches
  // From here on, times are local and count from the year 1, so that whole division gives their day.
  WITH start + 1000 * offset + 62135596800000 AS start, stop + 1000 * offset + 62135596800000 AS stop
  UNWIND range(start / 86400000, (stop - 1) / 86400000) AS day
  WITH day, sum(CASE WHEN stop < (day + 1) * 86400000 THEN stop ELSE (day + 1) * 86400000 END
                - CASE WHEN start > day * 86400000 THEN start ELSE day * 86400000 END) AS millis
  RETURN date(datetime({epochSeconds: (day - 719162) * 86400})) AS date, millis, 0 AS starts
}
WITH p, label, date, millis, starts WHERE $since <= date <= $until
WITH p, label, CASE $granularity WHEN 'all' THEN date('0001-01-01') ELSE date.truncate($granularity, date) END AS window,
     sum(millis) AS millis, sum(starts) AS visits
// include fragments/name_window
RETURN p.id AS person, window_name AS period, label, round(millis / 3600000.0, 4) AS hours, visits
ORDER BY person, period, hours DESC, visits DESC, label
