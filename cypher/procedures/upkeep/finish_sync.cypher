// Marks the graph as holding the whole of the store's $revision.
MATCH (m:LPaMI {name: 'marker'})
SET m.revision = $revision
