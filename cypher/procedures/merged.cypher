// The merged view: one graph per window, with one node per label and an edge per kind of transition.
// Parameters: $people (a list of ids, or null for everyone), and those of select_visits.
// Columns, one row per person, with one item in each list per node:
//   person
//   windows  the first day of the node's window
//   labels
//   visits   how many visits the node stands for
//   edges    its outgoing edges, each as [window, label, the seconds that each transition took]
MATCH (p:Person) WHERE $people IS NULL OR p.id IN $people
CALL (p) {
  // include fragments/select_visits
  WITH window, label, next_window, next_label, CASE WHEN next_window = window THEN gap END AS gap
  // include fragments/merge_by_label
}
RETURN p.id AS person, windows, labels, visits, edges
