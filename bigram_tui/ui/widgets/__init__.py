"""Things that the panes and the dialogs are drawn with."""
