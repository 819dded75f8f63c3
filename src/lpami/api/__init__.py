"""The Python interface: one module per workflow."""
