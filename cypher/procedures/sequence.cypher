// The sequence view: each window's visits in order, with one row for each step from a visit to the next.
// Columns:
//   group                  the person and the window together
//   from, to               the visits' positions in the person's view
//   person, window
//   from_label, to_label
//   seconds                between the two
// include fragments/people
CALL (p) {
  // include fragments/select_visits
  WITH * WHERE gap IS NOT NULL AND next_window = window
  RETURN i, window, label, next_label, gap
}
// include fragments/name_window
RETURN p.id + ' ' + window_name AS group, i AS from, i + 1 AS to, p.id AS person, window_name AS window,
       label AS from_label, next_label AS to_label, gap AS seconds
ORDER BY person, from
