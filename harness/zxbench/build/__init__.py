"""From source text to images and tapes."""
