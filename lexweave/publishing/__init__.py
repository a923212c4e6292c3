"""Protocols of surveys, and their frozen releases."""
