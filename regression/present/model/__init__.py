"""The Model page's words, tables and plots."""
