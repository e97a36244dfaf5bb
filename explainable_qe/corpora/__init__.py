"""Readers for the public corpora, in their publishers' layouts."""
