"""From low-level events to what a person is really doing."""
