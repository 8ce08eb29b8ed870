"""What the nets share: sizes, batches, defaults, and the way into a torch module."""
