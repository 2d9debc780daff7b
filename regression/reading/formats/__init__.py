"""Bytes in each format to a grid of cells."""

from regression.reading.formats.files import load

__all__ = ["load"]
