"""Which rows of a grid are the header, which are cases, and which are neither."""
