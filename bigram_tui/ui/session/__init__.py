"""The state of the app, the commands that change it, and the engine thread. No widget is here."""
