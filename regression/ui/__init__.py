"""The Streamlit layer: state, caches, widgets, escaping and the launcher."""
