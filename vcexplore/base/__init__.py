"""Errors, types and the version: what every other package may import."""
