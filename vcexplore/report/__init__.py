"""Results as words, tables, rows and charts, in forms that each interface draws its own way.

Each kind of result has a `report.py` beside it, with the functions `summary`, `rows` and `charts`.
"""
