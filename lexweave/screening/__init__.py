"""Finding every provision that does something, with reviewers in the loop."""
