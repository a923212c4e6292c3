"""A project's tags: making, naming and changing them."""
