"""Finding a model: what matters, the builder and its suggestions."""
