// One row for each chosen person, as `p`. STARTS WITH lets one index seek serve both some people and all.
// Parameters:
//   $people: people = null   whose; by default everyone's
UNWIND coalesce($people, ['']) AS id
MATCH (p:Person) WHERE p.id STARTS WITH id AND ($people IS NULL OR p.id = id)
WITH DISTINCT p
