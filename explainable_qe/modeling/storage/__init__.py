"""Trained models on disk and on the Hub, and their format versions."""
