"""Turns answers into sentences, tables, graph files and pages."""
