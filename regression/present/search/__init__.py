"""Words and pictures for the search for a model."""
