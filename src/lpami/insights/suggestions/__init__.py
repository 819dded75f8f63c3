"""What a person is likely to do next, or on some date."""
