"""The photo library: from files to a catalogue, and from that to a batch of events."""
