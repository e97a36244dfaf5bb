"""The components. Each is a module whose `load(shelf, settings)` gives a `Component`."""
