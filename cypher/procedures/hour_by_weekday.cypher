// How many visits start in each local hour of each weekday. Hours with none are left out, as are visits
// with no time of day.
// Parameters:
//   $label: label = null   by default all
// Columns:
//   weekday                Monday is 1
//   hour, visits
// include fragments/visits_in_period
WHERE v.kind = $kind AND v.date_only IS NULL AND ($label IS NULL OR v.label = $label)
RETURN day.date.dayOfWeek AS weekday, v.at.hour AS hour, count(*) AS visits
ORDER BY weekday, hour
