"""Fitting the ensemble's weights and thresholds on dev."""
