"""Multiple alignment of sequences of labels, by MUSCLE's method (Edgar, 2004)."""
