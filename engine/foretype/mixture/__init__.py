"""Models made of models: P(w | h) = Σ weight(part | h) × P(w | h, part)."""

MIXTURE = "mixture"
