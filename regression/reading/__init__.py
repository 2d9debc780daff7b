"""Bytes and a Preparation to a Table."""
