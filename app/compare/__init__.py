"""Many networks at once: the preview of one update, sweeps of rates, and the loss landscape."""
