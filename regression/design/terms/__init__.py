"""The ways in which a column can enter a model: one file a kind, and one line in the registry."""
