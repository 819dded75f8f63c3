"""Neo4j: the managed server, the schema, the procedures and the views."""
