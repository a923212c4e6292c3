"""The name under which `false_headings` was released."""

from lexweave.formats.codes.false_headings import captions, list_numbers, named_ahead, plain, quoted_articles

__all__ = ["captions", "list_numbers", "named_ahead", "plain", "quoted_articles"]
