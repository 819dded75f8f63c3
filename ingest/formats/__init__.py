"""One module for each format of file that can be imported."""
