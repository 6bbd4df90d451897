"""The sheet as a web page, which prints on one side of A4 or Letter."""

from markupsafe import Markup

from cribstats.coaching.sheet import SheetFacts
from cribstats.render.blocks import as_html
from cribstats.render.html.templates import templates
from cribstats.render.text.sheet import sheet_sections, sheet_title


def sheet_page(facts: SheetFacts) -> str:
    sections = {title: Markup(as_html(blocks)) for title, blocks in sheet_sections(facts).items()}
    return (
        templates().get_template("sheet.html").render(title=sheet_title(facts), sections=sections)
    )
