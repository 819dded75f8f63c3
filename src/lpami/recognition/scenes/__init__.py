"""Recognisers that label the scene in a picture."""
