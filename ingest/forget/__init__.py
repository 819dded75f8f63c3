"""Removes an import, a person or a period from the store, with all that was said about it."""
