// The marker's properties or, where there is no marker, which of LPaMI's node labels are taken.
OPTIONAL MATCH (m:LPaMI {name: 'marker'})
RETURN m.folder AS folder, m.revision AS revision, m.syncs AS syncs, m.layout AS layout,
       CASE WHEN m IS NULL THEN [label IN [
         CASE WHEN EXISTS { (:Person) } THEN 'Person' END,
         CASE WHEN EXISTS { (:Day) } THEN 'Day' END,
         CASE WHEN EXISTS { (:Visit) } THEN 'Visit' END,
         CASE WHEN EXISTS { (:Event) } THEN 'Event' END,
         CASE WHEN EXISTS { (:OOI) } THEN 'OOI' END
       ] WHERE label IS NOT NULL] END AS labels_in_use
