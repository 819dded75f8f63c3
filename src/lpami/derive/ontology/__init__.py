"""High-level contexts, defined in OWL over activity, location and emotion."""
