"""The sequence of play, a short file for each part. It starts in `sequence`."""
