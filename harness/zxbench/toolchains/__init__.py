"""From source text to images and tapes: pasmo, Sinclair BASIC, and the cache of builds."""
