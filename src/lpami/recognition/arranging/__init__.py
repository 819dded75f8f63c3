"""Puts one day's undated photos in order, from when their owner usually takes such photos."""
