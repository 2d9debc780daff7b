"""The controls that edit the model."""
