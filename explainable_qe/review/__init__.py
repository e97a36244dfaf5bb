"""Review jobs: their segments, scores and decisions, in SQLite."""
