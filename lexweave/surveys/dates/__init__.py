"""The periods for which answers hold, and what amendments do to them."""
