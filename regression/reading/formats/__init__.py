"""Bytes in each format to a grid of cells."""
