"""The one way in from the page: a question by its name, with JSON going in and coming out."""

import json
from collections.abc import Callable
from typing import Any

from cribstats.errors import ASKED_FROM, InputError, MissingModel
from cribstats.web import practice, throws
from cribstats.web.address import Address


def _card(address: Address) -> object:
    # Imported here so that the first throw is answered sooner.
    from cribstats.web.play import card

    return card(address)


QUESTIONS: dict[str, Callable[..., object]] = {
    "throws": throws.throws,
    "why": throws.why,
    "why not": throws.why_not,
    "card": _card,
    "deal": practice.deal,
    "grade": practice.grade,
    "record": practice.record,
}


def answer(name: str, arguments: str) -> str:
    """An object with the `answer`; or the `error` in the question; or the model that is `missing`,
    for the page to fetch before it asks again."""
    reply: dict[str, Any]
    as_before = ASKED_FROM.set("site")
    try:
        reply = {"answer": QUESTIONS[name](*json.loads(arguments))}
    except InputError as error:
        reply = {"error": str(error)}
    except MissingModel as missing:
        reply = {"missing": missing.name}
    finally:
        ASKED_FROM.reset(as_before)
    return json.dumps(reply)
