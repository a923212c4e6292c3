"""The parts of a Word file, as ECMA-376 defines them. `word.word_lines` is the way in."""
