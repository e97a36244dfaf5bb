"""LIME, the dictionary, glosses and suggested fixes."""
