"""Files and drawings."""
