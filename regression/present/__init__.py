"""Results as sentences, figures, tables and exports."""
