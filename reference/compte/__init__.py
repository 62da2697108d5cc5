"""The numbers game in Python: rules, referee and solvers. It knows no emulator."""

__all__ = ["chains", "decks", "optimal", "referee", "rules", "solutions", "space"]
"""Each has an `__all__` of its own. The solvers' models are internal."""
