"""Advice from rules that the user can edit. It describes the log, and makes no medical claims."""
