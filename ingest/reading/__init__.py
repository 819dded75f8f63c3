"""What the formats share: opening files, limits on them, and the two things that a reader can return."""
