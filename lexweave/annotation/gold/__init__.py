"""What the judgments add up to: agreement, adjudication and the gold."""
