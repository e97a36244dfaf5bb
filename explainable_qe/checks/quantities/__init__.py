"""Rules on numbers, each with its sign, scale, separators and unit or currency."""
