"""Words → alphabet, pairs, splits and statistics."""
