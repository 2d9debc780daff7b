"""Looking for a better model."""
