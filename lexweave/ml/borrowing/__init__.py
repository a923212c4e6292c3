"""Passages that two codes share, by local alignment of their words. It knows nothing of topics."""
