"""Searches that are kept under a name, with a record of each run."""
