"""Time. An instant is a number of microseconds since 1970, and an offset a number of seconds east of UTC."""
