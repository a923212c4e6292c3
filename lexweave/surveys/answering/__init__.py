"""The pages on which reviewers and coders answer."""
