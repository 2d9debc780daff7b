"""Models against each other and against KNN, on held-out rows."""
