"""Maps and charts of one question. Only `live` and the routes read the database; the rest draws from plain data."""
