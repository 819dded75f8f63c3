"""From positions to stays, journeys and recurring places. Nothing is looked up online."""
