"""The Compare page's words, tables and plots."""
