"""Storyboards: prose in which every figure is computed from the visits, with their photos."""
