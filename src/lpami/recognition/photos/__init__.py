"""Photo files: their pixels, when and where they were taken, and which are one capture."""
