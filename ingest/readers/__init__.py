"""Readers decode a file into text columns. Parsing and rejecting are left to Spark."""
