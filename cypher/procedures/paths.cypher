// The ways from one label to another: from a visit to the first, up to the next visit to the second.
// A way that comes back to the first label counts from there.
// Parameters:
//   $from: label
//   $to: label
//   $max_steps: integer = 4   the most transitions on the way
// Columns:
//   path             the labels in order
//   count            how often it was taken
//   median_seconds   from the end of its first visit to the start of its last
// include fragments/visits_in_period
WHERE v.label = $from AND v.kind = $kind
WITH reduce(way = [v], step IN range(1, $max_steps) |
  CASE WHEN step > 1 AND way[-1].label IN [$from, $to] THEN way
       ELSE way + [last IN way[-1..] | [(last)-[:THEN]->(next) | next]][0] END) AS way
WHERE size(way) > 1 AND way[-1].label = $to
WITH [visit IN way | visit.label] AS path, duration.inSeconds(way[0].end, way[-1].at).seconds AS seconds
RETURN path, count(*) AS count, percentileCont(CASE WHEN seconds > 0 THEN seconds ELSE 0 END, 0.5) AS median_seconds
ORDER BY count DESC, path
