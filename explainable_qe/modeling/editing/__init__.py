"""Writing words: filling placeholders, and the Levenshtein Transformer's decoding."""
