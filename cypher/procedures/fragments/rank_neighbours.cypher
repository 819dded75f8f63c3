// Sums up rows of a person `p`, a neighbouring `label` and the `seconds` between.
// Parameters:
//   $max_gap: duration = null   count only visits this close, as in 3h
WITH * WHERE $max_gap IS NULL OR seconds <= $max_gap
WITH label, count(*) AS count, percentileCont(seconds, 0.5) AS median_seconds, count(DISTINCT p) AS people
WITH collect([label, count, median_seconds, people]) AS rows, sum(count) AS total
UNWIND rows AS row
RETURN row[0] AS label, row[1] AS count, round(1.0 * row[1] / total, 3) AS share,
       row[2] AS median_seconds, row[3] AS people
ORDER BY count DESC, label
