"""Whether a fit can be trusted, and what would mend it."""
