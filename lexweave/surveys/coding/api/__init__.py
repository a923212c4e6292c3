"""The endpoints of coders and their supervisors."""
