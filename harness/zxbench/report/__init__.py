"""Presents results. Nothing here measures."""
