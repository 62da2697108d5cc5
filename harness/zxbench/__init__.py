"""A cycle-exact test bench for ZX Spectrum programs."""
