"""One reader for typed, pasted and saved text."""
