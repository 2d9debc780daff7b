"""A module for each worry about a fit. Each returns values and a verdict, and leaves the words to present/."""
