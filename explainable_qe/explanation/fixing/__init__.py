"""Suggested fixes: where to edit, what could stand there, which is likeliest, and whether it helps."""
