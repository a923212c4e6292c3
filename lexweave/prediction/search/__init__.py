"""Searching decided cases."""
