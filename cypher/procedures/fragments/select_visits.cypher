// The visits of person `p` that a view keeps, in order: one row for each, with
//   v                        the Visit
//   window, label            its window's first day, and its label after grouping
//   next_window, next_label  the same for the next visit kept
//   gap                      the seconds until that visit, or null if the two are not linked
// Parameters (a null filter keeps everything):
//   $kind, $granularity      day, week, month, quarter, year or all
//   $since, $until           local dates, both included
//   $labels, $without        labels to keep and to drop, after grouping
//   $weekdays, $hours        of the local start; Monday is 1
//   $group_by                an event property to use as the label
//   $groups                  a map from labels to the labels of their groups
//   $max_gap                 seconds beyond which two visits are not linked
//   $bridge                  whether to link across the visits that a filter dropped
MATCH (p)-[:LIVED]->(day:Day)
WHERE $since <= day.date <= $until AND ($weekdays IS NULL OR day.date.dayOfWeek IN $weekdays)
WITH day,
     CASE $granularity WHEN 'all' THEN '0001-01-01'
     ELSE toString(date.truncate($granularity, day.date)) END AS window
MATCH (day)-[:INCLUDES]->(v:Visit)
WHERE v.kind = $kind AND ($hours IS NULL OR v.at.hour IN $hours)
WITH v, window,
     CASE WHEN $group_by IS NULL THEN v.label ELSE coalesce(COLLECT {
       MATCH (v)-[:MADE_OF]->(e:Event) WHERE e[$group_by] IS NOT NULL
       RETURN toString(e[$group_by]) ORDER BY e.at, e.seq LIMIT 1
     }[0], v.label) END AS name
WITH v, window, coalesce($groups[name], name) AS label, v.at AS at
WHERE ($labels IS NULL OR label IN $labels) AND ($without IS NULL OR NOT label IN $without)
ORDER BY at, v.seq
WITH collect(v) AS visits, collect(window) AS windows, collect(label) AS labels
UNWIND range(0, size(visits) - 1) AS i
WITH visits[i] AS v, visits[i + 1] AS next,
     windows[i] AS window, labels[i] AS label, windows[i + 1] AS next_window, labels[i + 1] AS next_label
OPTIONAL MATCH (v)-[then:THEN]->(neighbour)
WITH v, window, label, next_window, next_label,
     CASE WHEN next = neighbour THEN then.seconds
          WHEN $bridge AND next.at > v.end THEN duration.inSeconds(v.end, next.at).seconds
          WHEN $bridge AND next IS NOT NULL THEN 0 END AS seconds
WITH v, window, label, next_window, next_label,
     CASE WHEN $max_gap IS NULL OR seconds <= $max_gap THEN seconds END AS gap
