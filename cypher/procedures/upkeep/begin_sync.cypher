// Marks the graph of $folder as incomplete. Another folder's marker is left as it is.
MERGE (m:LPaMI {name: 'marker'})
ON CREATE SET m.folder = $folder, m.syncs = 0, m.layout = $layout
WITH m WHERE m.folder = $folder
SET m.revision = null, m.syncs = m.syncs + 1
