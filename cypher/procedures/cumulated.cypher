// The cumulated view: the merged graphs of all windows, joined by the transitions between windows.
// Parameters and columns: as for merged, but an edge may lead into another of the person's windows.
MATCH (p:Person) WHERE $people IS NULL OR p.id IN $people
CALL (p) {
  // include fragments/select_visits
  // include fragments/merge_by_label
}
RETURN p.id AS person, windows, labels, visits, edges
