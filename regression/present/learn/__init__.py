"""The Learn page's words, tables and plots."""
