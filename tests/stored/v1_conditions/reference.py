def fill(b):
    """Imports late, and only for one case."""
    if b == 20:
        import layout

        return {"hl": layout.SCREEN + b}
    return {"hl": 16384 + b}
