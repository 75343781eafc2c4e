"""What the default model does not volunteer. It chooses among words, and changes no score."""
