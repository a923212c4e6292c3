"""A PDF's text layer as paragraphs. `reading.pdf_lines` is the way in."""
