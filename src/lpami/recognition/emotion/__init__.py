"""The emotion in a short English text, by a small local model."""
