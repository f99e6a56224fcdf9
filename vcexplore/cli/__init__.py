"""The `vcexplore` program."""
