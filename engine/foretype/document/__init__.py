"""One text being typed, for any editor. Importing this loads no NumPy."""
