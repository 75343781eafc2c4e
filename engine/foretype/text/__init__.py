"""Characters to ids and back: sources, tokenizers, the vocabulary and spelling."""
