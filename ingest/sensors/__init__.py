"""Reads what phones record, and turns it into events."""
