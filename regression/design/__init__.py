"""Formula text to ModelSpec, and ModelSpec with data to Design."""
