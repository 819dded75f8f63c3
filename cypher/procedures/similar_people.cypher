// The people whose cumulated graphs are most like one person's.
// Everyone is compared by their visits to each label, and the nearest $candidates by their transitions.
// Parameters:
//   $person: person
//   $kind: kind = null           by default the commonest
//   $candidates: integer = 50
//   $limit: integer = 10
// Columns:
//   person
//   similarity                   the cosine between the counts of transitions, from 0 to 1
//   label_similarity             the same for the counts of visits
MATCH (me:Person {id: $person})
CALL (me) {
  MATCH (p:Person) WHERE p.id STARTS WITH ''
  WITH p SKIP 0
  MATCH (p)-[:HAS]->(o) WHERE o.kind = $kind
  WITH p, o.label AS feature, o.visits AS count
  // include fragments/cosine_to_me
  ORDER BY p = me DESC, cosine DESC, p.id LIMIT $candidates + 1
  RETURN collect([p, cosine]) AS candidates
}
CALL (me, candidates) {
  UNWIND candidates AS candidate
  WITH candidate[0] AS p
  MATCH (p)-[:HAS]->(o) WHERE o.kind = $kind
  WITH p, o, o.label AS label SKIP 0
  MATCH (o)-[leads:LEADS_TO]->(next)
  WITH p, label + '\n' + next.label AS feature, leads.count AS count
  // include fragments/cosine_to_me
  RETURN p, cosine
}
WITH p, cosine, [each IN candidates WHERE each[0] = p][0][1] AS by_labels WHERE p <> me AND by_labels > 0
RETURN p.id AS person, round(cosine, 4) AS similarity, round(by_labels, 4) AS label_similarity
ORDER BY similarity DESC, label_similarity DESC, person LIMIT $limit
