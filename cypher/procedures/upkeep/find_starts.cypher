// For each of $changes, given as [person, kind, instant], the instant from which its chain is to be compared.
// The change may lengthen the last visit before it. So that is the start of a chunk before that visit, if there is one.
// Events with a date alone are linked by all that lies around them, so a kind with any is compared from the $beginning.
UNWIND $changes AS change
WITH change[0] AS person, change[1] AS kind, change[2] AS since
CALL (person, kind, since) {
  MATCH (c:LPaMIChunk) WHERE c.person = person AND c.kind = kind AND c.date_only = false AND c.at < since
  WITH c ORDER BY c.at DESC
  // It must open a visit, at an instant that no earlier chunk shares. An estimate may yet be moved.
  MATCH (c)-[:FIRST]->(e) WHERE c.visit_head IS NULL AND e.seq = 0 AND coalesce(e.origin, '') <> 'estimated'
  WITH c SKIP 1 LIMIT 1
  RETURN collect(c.at)[0] AS unchanged
}
CALL (person, kind, since, unchanged) {
  MATCH (c:LPaMIChunk)
  WHERE unchanged IS NULL AND c.person = person AND c.kind = kind AND c.date_only = false AND c.at < since
  RETURN min(c.at) AS first
}
RETURN person, kind, CASE WHEN EXISTS {
  MATCH (c:LPaMIChunk) WHERE c.person = person AND c.kind = kind AND c.date_only = true AND c.at >= $beginning
} THEN $beginning ELSE coalesce(unchanged, first, since) END AS since
