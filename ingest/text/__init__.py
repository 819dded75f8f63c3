"""Plans how Spark is to read a table of text: which column holds what, and how its times are written."""
