"""Errors, limits, progress, settings, statistics and safe writing."""
