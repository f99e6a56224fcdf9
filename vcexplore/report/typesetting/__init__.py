"""Text for TeX and BibTeX."""
