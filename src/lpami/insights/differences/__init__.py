"""What stands out: routines that changed, sets of days that differ, and unusual days."""
