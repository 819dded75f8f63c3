// From a list of `visits` to a row for each stretch of time that their events cover, with no moment in two rows:
//   start, stop   milliseconds since 1970
//   offset        seconds east of UTC
// Starts and ends are sorted apart and paired again. The pairs cover the same time, and each overlaps only at its start.
CALL (visits) {
  UNWIND visits AS visit
  WITH visit WHERE visit.end > visit.at
  UNWIND CASE WHEN visit.paused_seconds IS NULL THEN [visit]
              ELSE [(visit)-[:MADE_OF]->(e) WHERE e.end > e.at | e] END AS event
  WITH event.at AS at, event.end.epochMillis AS end ORDER BY at.epochMillis
  RETURN collect(at) AS opens, collect(end) AS closes
}
WITH opens, COLLECT { UNWIND closes AS end RETURN end ORDER BY end } AS closes
UNWIND range(0, size(opens) - 1) AS n
WITH CASE WHEN n > 0 AND closes[n - 1] > opens[n].epochMillis THEN closes[n - 1] ELSE opens[n].epochMillis END AS start,
     closes[n] AS stop, opens[n].offsetSeconds AS offset
WHERE stop > start
