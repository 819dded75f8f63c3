// One row for each visit `v` of the chosen people that starts in the period, with its person `p` and its `day`.
// include fragments/people
// include fragments/period
MATCH (p)-[:LIVED]->(day) WHERE $since <= day.date <= $until
WITH p, day SKIP 0
MATCH (day)-[:INCLUDES]->(v)
