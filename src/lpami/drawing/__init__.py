"""Small graphs as pictures. It lies below the miners, so that a pattern can draw itself in a notebook."""
