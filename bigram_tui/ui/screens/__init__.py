"""Dialogs, which lie over the dimmed panes."""
