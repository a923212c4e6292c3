"""The pages of coders and their supervisors."""
