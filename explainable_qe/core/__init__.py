"""Records and rules that need no model, and so no torch."""
