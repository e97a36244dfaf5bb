"""LIME: which words a sentence scorer holds against a translation."""
