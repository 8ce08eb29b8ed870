"""Invent: the names that a user has starred."""
