"""What a person is doing, in the terms of a time-use survey, from whatever is known of the moment."""
