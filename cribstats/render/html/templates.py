"""Where the pages' templates are found. All that is put into one is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def templates() -> Environment:
    return Environment(
        loader=PackageLoader("cribstats.render", "html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
