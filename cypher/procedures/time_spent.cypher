// Time spent by label and period. A visit's time is split at midnight, and a visit with no end takes none.
// Midnight is by the offset at the visit's start.
// Parameters:
//   $granularity: granularity = "month"   day, week, month, quarter, year or all
// Columns:
//   person, period, label
//   hours
//   visits                  that start in the period
// include fragments/people
// include fragments/period
MATCH (p)-[:LIVED]->(day) WHERE day.date <= $until
WITH p, day.date AS date, day SKIP 0
MATCH (day)-[:INCLUDES]->(v) WHERE v.kind = $kind
WITH p, date, v.label AS label, v.at AS at, v.end AS end
WITH p, date, label, at.hour * 3600 + at.minute * 60 + at.second AS start, end.epochSeconds - at.epochSeconds AS length
UNWIND range(0, (start + length - 1) / 86400) AS later
WITH p, label, CASE later WHEN 0 THEN date ELSE date + duration({days: later}) END AS date,
     CASE WHEN start + length < (later + 1) * 86400 THEN start + length ELSE (later + 1) * 86400 END
       - CASE later WHEN 0 THEN start ELSE later * 86400 END AS seconds,
     CASE later WHEN 0 THEN 1 ELSE 0 END AS starts
WHERE $since <= date <= $until
WITH p, label, CASE $granularity WHEN 'all' THEN date('0001-01-01') ELSE date.truncate($granularity, date) END AS window,
     sum(seconds) AS seconds, sum(starts) AS visits
// include fragments/name_window
RETURN p.id AS person, window_name AS period, label, round(seconds / 3600.0, 4) AS hours, visits
ORDER BY person, period, hours DESC, visits DESC, label
