"""From raw observations to events."""
