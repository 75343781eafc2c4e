"""The default model for other languages than English, built from public word lists."""
