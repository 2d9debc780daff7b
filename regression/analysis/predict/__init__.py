"""From what a user types to a case that the model can score."""
