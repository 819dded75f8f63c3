"""From patterns to answers that a person can read."""
