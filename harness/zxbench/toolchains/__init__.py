"""From files to images and tapes: pasmo, Sinclair BASIC, other toolchains, and the cache."""
