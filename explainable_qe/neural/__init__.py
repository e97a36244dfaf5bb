"""Encoders, subwords and weights: everything that holds a tensor."""
