"""A source in, a model out: training, loading and comparing."""
