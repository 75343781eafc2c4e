"""The Write screen: an editor with suggestions."""
