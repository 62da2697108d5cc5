"""File formats: how tapes, Spectrum text and tables of settings are read and written."""
