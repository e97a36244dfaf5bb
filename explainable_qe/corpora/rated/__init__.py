"""Machine translations that people scored, marked or post-edited."""
