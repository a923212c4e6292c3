"""Checking the statutes that a brief or a judgment cites against the law of a day."""
