"""Chat exports. `services` tells JSON exports apart by the keys of their messages."""
