"""File formats: tapes, snapshots, Intel HEX, symbol files, Spectrum text, tables of settings."""
