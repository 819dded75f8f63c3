"""Graphs in and patterns out."""
