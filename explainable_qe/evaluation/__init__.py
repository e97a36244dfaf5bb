"""Metrics, test sets and reports."""
