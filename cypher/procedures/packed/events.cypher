// The events of the visits of kind $kind that start on some days. $days has pairs of a person and a date.
// Times are microseconds since 1970, and offsets seconds east of UTC.
// Columns, one row per person, with one item in each list per visit:
//   person
//   visits   [start, end, seq, whether it has a date alone]
//   events   its events in order, each as [start, end, offset, latitude, longitude]
UNWIND $days AS wanted
MATCH (day:Day {person: wanted[0], date: wanted[1]})-[:INCLUDES]->(v:Visit) WHERE v.kind = $kind
WITH day.person AS person, v, v.at AS at, v.end AS end
RETURN person, collect([
  1000000 * at.epochSeconds + at.microsecond, 1000000 * end.epochSeconds + end.microsecond, v.seq, v.date_only IS NOT NULL
]) AS visits, collect(COLLECT {
  MATCH (v)-[:MADE_OF]->(e:Event)
  WITH e.at AS first, coalesce(e.end, e.at) AS last, e.location AS location, e.seq AS seq ORDER BY first, seq
  RETURN [
    1000000 * first.epochSeconds + first.microsecond, 1000000 * last.epochSeconds + last.microsecond,
    first.offsetSeconds, location.latitude, location.longitude
  ]
}) AS events
