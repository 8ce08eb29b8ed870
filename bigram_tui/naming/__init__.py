"""Invent: its model, what makes a name worth showing, and the names that a user keeps."""
