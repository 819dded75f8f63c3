"""Keeps the graph in Neo4j equal to what the store holds."""
