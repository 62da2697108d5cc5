"""Finds DeZog's ASSERTION and WPMEM in a comment.

DeZog passes over `ASSERTION(A == 1)`, those after `//`, and all but the last in a comment. Here
each one counts, since one that is passed over can never fail.
"""

import re

KEYWORDS = ("ASSERTION", "WPMEM")

_DIRECTIVE = re.compile(rf"\b(?:{'|'.join(KEYWORDS)})\b[^;]*")
_SLD_OPTION = re.compile(r";\s*sldopt", re.IGNORECASE)
"""sjasmplus's line that lists the keywords, which a source for pasmo has commented out."""


def directives_in(comment: str) -> list[str]:
    """The text from each keyword to the next semicolon."""
    if _SLD_OPTION.match(comment):
        return []
    return [text.strip() for text in _DIRECTIVE.findall(comment)]
