"""One file for each format that can be imported. `registry.py` says what a format is, and finds them."""
