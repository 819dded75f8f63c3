// The merged view: one graph per window with one node per label, as one row for each edge.
// Columns:
//   group            the person and the window together
//   from, to         labels
//   person, window
//   count            how many transitions the edge stands for
//   median_seconds   between their visits
// include fragments/people
CALL (p) {
  // include fragments/select_visits
  WITH * WHERE gap IS NOT NULL AND next_window = window
  RETURN window, label, next_label, count(*) AS count, percentileCont(gap, 0.5) AS median_seconds
}
// include fragments/name_window
RETURN p.id + ' ' + window_name AS group, label AS from, next_label AS to, p.id AS person, window_name AS window,
       count, median_seconds
ORDER BY person, window, from, to
