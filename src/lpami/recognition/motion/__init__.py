"""From an accelerometer in a trouser pocket to activities."""
