"""The Diagnostics page's words, tables and plots."""
