"""Types, settings and runtime support shared by every other package."""
