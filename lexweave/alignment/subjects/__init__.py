"""The subjects of a run: correcting them, carrying corrections into the next run, and reading and exporting one."""
