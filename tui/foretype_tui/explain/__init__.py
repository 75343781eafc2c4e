"""The Explain screen."""
