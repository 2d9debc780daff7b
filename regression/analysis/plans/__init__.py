"""Everything that a user chose, and how it follows changes to the model, the rows or the file."""
