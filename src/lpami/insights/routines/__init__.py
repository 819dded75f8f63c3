"""Finds the habits in each person's visits, and those that people share."""
