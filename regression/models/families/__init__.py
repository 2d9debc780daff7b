"""One module for each kind of model. Each is named in design/registry.py and holds a FAMILY."""
