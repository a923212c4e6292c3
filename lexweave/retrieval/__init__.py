"""An index of each jurisdiction, and Find, which ranks provisions for a question or for facts."""
