"""Check a student's N, P or W against the list, and name the mistake."""
