"""A cell's answer, what it cites, and the decisions that led to it."""
