"""A pretrained network as one more part of the mixture. It needs the `neural` extra."""
