"""Search by example: exact matches, and what comes nearest."""
