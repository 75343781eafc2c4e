"""What the default models do not volunteer. The rule chooses among words, and changes no score."""
