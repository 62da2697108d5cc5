"""A cycle-exact test bench for ZX Spectrum programs. `__all__` is its whole public API."""

import lazy_loader

# The names are listed in __init__.pyi. Each is imported on first use, so that `zxbench --help` and
# pytest's start stay quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
