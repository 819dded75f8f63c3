// Whether any event of $kind has the property $name.
// Columns: found.
RETURN EXISTS { MATCH (e:Event) WHERE e.kind = $kind AND e[$name] IS NOT NULL } AS found
