"""The mathematics. Nothing here reads a file, prints, or checks user input."""
