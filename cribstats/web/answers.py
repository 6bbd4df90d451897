"""The one way in from the page: a question by its name, with JSON going in and coming out."""

import json
from importlib import import_module
from typing import Any

from cribstats.errors import ASKED_FROM, InputError, MissingModel

TEXT_READER = "ftfy.tar"  # the download that has the one library besides numpy which the site uses


def answer(name: str, arguments: str) -> str:
    """Calls a function of this folder, such as "throws.why". Its module loads only now, so that
    the first answer comes sooner.

    The reply has the `answer`; or the `error` in the question; or the download that is `missing`,
    for the page to fetch before it asks again.
    """
    module, function = name.split(".")
    reply: dict[str, Any]
    as_before = ASKED_FROM.set("site")
    try:
        ask = getattr(import_module(f"cribstats.web.{module}"), function)
        reply = {"answer": ask(*json.loads(arguments))}
    except InputError as error:
        reply = {"error": str(error)}
    except MissingModel as missing:
        reply = {"missing": missing.name}
    except ModuleNotFoundError as missing:
        if missing.name != "ftfy":
            raise
        reply = {"missing": TEXT_READER}
    finally:
        ASKED_FROM.reset(as_before)
    return json.dumps(reply)
