"""A reader for each format. Its `read` claims a file, or declines it with None."""
