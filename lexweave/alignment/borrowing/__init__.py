"""Borrowed text: the passages that jurisdictions share, and the families of nearly identical provisions."""
