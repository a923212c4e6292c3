"""Asking the answer server about a survey's cells."""
