"""Finds DeZog's ASSERTION and WPMEM in a comment, by DeZog's own rules."""

import re

KEYWORDS = ("ASSERTION", "WPMEM")

_DIRECTIVES = [re.compile(rf";.*\b({keyword}(?:[\s,].*)?)$") for keyword in KEYWORDS]
_SLD_OPTION = re.compile(r";\s*sldopt", re.IGNORECASE)
"""sjasmplus's line that lists the keywords, which a source for pasmo has commented out."""


def directives_in(comment: str) -> list[str]:
    """The text from each keyword on. The comment includes its semicolon."""
    if not any(keyword in comment for keyword in KEYWORDS) or _SLD_OPTION.match(comment):
        return []
    comment = comment[max(comment.find(";"), 0) :]
    return [found[1].strip() for pattern in _DIRECTIVES if (found := pattern.match(comment))]
