"""Finding every provision of a kind: what to read next, and when to stop."""
