"""Jinja2 templates for every file and report that Scrooge generates."""

from pathlib import Path


def render(template: str, /, **values: object) -> str:
    """Fill in a template from this folder. Values are escaped in `*.html.j2` templates."""
    # The agent hook imports this package to find its files, and must not wait for these two.
    import shlex

    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["shell"] = lambda value: shlex.quote(str(value))
    return environment.get_template(template).render(**values)
