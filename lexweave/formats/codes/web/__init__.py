"""Any legislature's saved web page as lines. `page.page_lines` is the way in."""
