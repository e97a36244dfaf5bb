"""Encoders, heads, tokenization, batching and quantization."""
