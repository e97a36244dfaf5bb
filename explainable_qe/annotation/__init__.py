"""Errors as people see them: spans, marks and comparisons of systems."""
