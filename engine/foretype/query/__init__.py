"""What one asks of any model: suggestions, scores, explanations and samples."""
