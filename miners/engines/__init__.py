"""The searches. Each suits one sort of graph, and all give the same answers where they apply."""
