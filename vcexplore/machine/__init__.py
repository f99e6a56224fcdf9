"""The machine's memory and cores."""
