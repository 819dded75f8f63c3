"""One person's days across all kinds of event, by the local clock."""
