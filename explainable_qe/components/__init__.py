"""The components, their registry, and the ensemble that mixes them."""
