"""What a fit says: effects, tests, curves and typical values."""
