"""Reading and writing judgments, one at a time or many at once."""
