"""Synthetic errors: sound translations, damaged in known places."""
