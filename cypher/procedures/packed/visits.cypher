// A view's visits with their times: what routines, searches and stories are worked out from.
// Columns, one row per person, with one item in each list per visit, in order:
//   person
//   labels
//   starts, offsets  microseconds since 1970, and seconds east of UTC
//   lengths          microseconds
//   gaps             the seconds until the next visit, or -1 if the two are not linked
//   photos           the paths of its photos, in order; an empty column unless the kind is scene
// and three lists for the few visits that they concern:
//   end_offsets      [position, offset] where it ends at another offset than it starts
//   pauses           [position, seconds] where its events leave some of its time uncovered
//   seqs             [position, seq] where another event starts at the same instant and comes first
// and date_only, which says how many have no time of day. Those come last.
// include fragments/people
CALL (p) {
  // include fragments/select_visits
  WITH i, v, v.at AS at, v.end AS end, v.paused_seconds AS paused, v.date_only AS date_only, v.seq AS seq, label, gap
  RETURN collect(label) AS labels, collect(1000000 * at.epochSeconds + at.microsecond) AS starts,
         collect(1000000 * (end.epochSeconds - at.epochSeconds) + end.microsecond - at.microsecond) AS lengths,
         collect(at.offsetSeconds) AS offsets, collect(coalesce(gap, -1)) AS gaps,
         collect(CASE WHEN end.offsetSeconds <> at.offsetSeconds THEN [i, end.offsetSeconds] END) AS end_offsets,
         collect(CASE WHEN paused IS NOT NULL THEN [i, paused] END) AS pauses, count(date_only) AS date_only,
         collect(CASE WHEN seq > 0 THEN [i, seq] END) AS seqs, collect(v) AS visits
}
CALL (visits) {
  UNWIND CASE $kind WHEN 'scene' THEN visits ELSE [] END AS v
  RETURN collect(COLLECT {
    MATCH (v)-[:MADE_OF]->(e:Event) WHERE e.photo IS NOT NULL RETURN e.photo ORDER BY e.at, e.seq
  }) AS photos
}
RETURN p.id AS person, labels, starts, offsets, lengths, gaps, photos, end_offsets, pauses, seqs, date_only
