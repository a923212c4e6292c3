"""Finding provisions in whole codes, by their words and their meaning."""
