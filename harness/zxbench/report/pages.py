"""Fills the templates of the HTML pages, which need no other file, script or network."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from zxbench.report.wording import visible

_TEMPLATES = Environment(
    loader=PackageLoader("zxbench.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["number"] = "{:,.0f}".format
_TEMPLATES.filters["percent"] = "{:.1%}".format


def render_page(template: str, **values: object) -> str:
    """The page as HTML, in which a user's text stays text."""
    return visible(_TEMPLATES.get_template(template).render(values))
