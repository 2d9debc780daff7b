"""The Predict page's words, tables and plots."""
