"""Finding the evidence for cells, and proposing their answers."""
