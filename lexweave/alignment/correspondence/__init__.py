"""Correspondence tables: each section of a chapter or model act, with its counterparts in other chapters."""
