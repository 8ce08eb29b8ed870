"""Drawing words from a model. draw.py has the idea; the rest makes it fast and steers it."""
