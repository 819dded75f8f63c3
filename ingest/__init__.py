"""From files to the store, and from the store to the graph."""
