"""The words of LPaMI as types and rules: events, visits, time, queries and errors. It imports no other package."""
