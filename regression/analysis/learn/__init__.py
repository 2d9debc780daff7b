"""The sums behind the lessons."""
