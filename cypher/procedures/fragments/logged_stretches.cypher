// From a list of `visits` to a row for each unbroken stretch of time that their events cover:
//   start, stop   milliseconds since 1970
//   offset        seconds east of UTC, at its start
// Starts and ends are sorted apart. A new stretch begins at the n-th start if all n before it have ended by then.
CALL (visits) {
  UNWIND visits AS visit
  WITH visit WHERE visit.end > visit.at AND visit.date_only IS NULL
  UNWIND CASE WHEN visit.paused_seconds IS NULL THEN [visit]
              ELSE [(visit)-[:MADE_OF]->(e) WHERE e.end > e.at | e] END AS event
  WITH event.at AS at, event.end.epochMillis AS end ORDER BY at.epochMillis
  RETURN collect(at) AS opens, collect(end) AS closes
}
WITH opens, COLLECT { UNWIND closes AS end RETURN end ORDER BY end } AS closes
WITH opens, closes,
     [n IN range(0, size(opens)) WHERE n IN [0, size(opens)] OR closes[n - 1] < opens[n].epochMillis] AS firsts
UNWIND range(0, size(firsts) - 2) AS n
WITH opens[firsts[n]].epochMillis AS start, closes[firsts[n + 1] - 1] AS stop, opens[firsts[n]].offsetSeconds AS offset
WHERE stop > start
