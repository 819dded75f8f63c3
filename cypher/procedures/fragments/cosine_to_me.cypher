// From rows of a person `p`, a `feature` and its `count`, to each `p` with the `cosine` between them and `me`.
WITH feature, sum(CASE WHEN p = me THEN count ELSE 0 END) AS mine, collect([p, count]) AS rows
WITH collect([mine, rows]) AS features, sqrt(sum(mine * mine)) AS my_length
UNWIND features AS feature
UNWIND feature[1] AS row
WITH my_length, row[0] AS p, sum(feature[0] * row[1]) AS product, sqrt(sum(row[1] * row[1])) AS length
WHERE my_length > 0
WITH p, product / (length * my_length) AS cosine
