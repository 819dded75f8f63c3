"""Labelled graphs, the queries that search them, and the names of the ways to mine them."""
