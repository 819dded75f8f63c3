"""What each workflow tells its user that it found or did."""
