"""Marked text and charts: pure functions of an Assessment."""
