// Adds `window_name`, as in 2024-W10, to rows that have `window`, the first day of one.
WITH *, date(window) AS first
WITH *, CASE $granularity
  WHEN 'day' THEN toString(first)
  WHEN 'week' THEN toString(first.weekYear) + '-W' + right('0' + toString(first.week), 2)
  WHEN 'month' THEN left(toString(first), 7)
  WHEN 'quarter' THEN toString(first.year) + '-Q' + toString(first.quarter)
  WHEN 'year' THEN toString(first.year)
  ELSE 'all' END AS window_name
