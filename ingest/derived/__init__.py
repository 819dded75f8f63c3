"""What is worked out from the stored events on their way to the graph. None of it is stored, so none goes stale."""
