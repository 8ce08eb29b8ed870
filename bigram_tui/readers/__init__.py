"""Bytes → words: where a list comes from, and a reader for each format."""
