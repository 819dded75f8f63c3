"""One file for each recogniser, which turns text, motion or pictures into events. `registry.py` finds them."""
