// One row for each of $items, given as [a person's id, item], with the person as `p`.
// Work left over from an earlier sync gets no rows: it locks the person, as a new sync does, and then finds
// that the marker has moved on from $sync.
UNWIND $items AS work
MATCH (p:Person {id: work[0]})
SET p.lpami_revision = 'unfinished'
WITH p, work[1] AS item
MATCH (m:LPaMI {name: 'marker'}) WHERE m.syncs = $sync
WITH p, item
