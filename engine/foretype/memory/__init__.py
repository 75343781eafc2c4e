"""The memory's SQLite file: what goes into it, and how it is read, checked and erased."""
