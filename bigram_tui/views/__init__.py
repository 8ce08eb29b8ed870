"""A matrix's numbers, as the screen, a figure or a file shows them."""
