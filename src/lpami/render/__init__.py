"""Turns answers into tables, graph files and pages."""
