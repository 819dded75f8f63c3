// Makes the next sync start from nothing.
MATCH (m:LPaMI {name: 'marker'})
SET m.revision = null, m.layout = null
