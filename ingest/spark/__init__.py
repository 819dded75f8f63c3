"""Spark: the process that runs it, and its two jobs."""
