"""The default model: chat for the way people write, and general English for breadth."""

EVERYDAY = "everyday"
