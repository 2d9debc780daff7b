"""The Data page's words, tables and plots."""
