"""Cells to numbers, dates and levels."""
