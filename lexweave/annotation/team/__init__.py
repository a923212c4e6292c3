"""Projects, who works on them, and how far they have come."""
