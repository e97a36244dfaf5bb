"""LIME and suggested fixes."""
