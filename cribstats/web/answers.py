"""The one way in from the page: a question by its name, with JSON going in and coming out."""

import json
from importlib import import_module
from typing import Any

from cribstats.errors import ASKED_FROM, InputError, MissingModel

TEXT_READER = "ftfy.tar"  # the download that has the one library besides numpy which the site uses


def answer(name: str, arguments: str) -> str:
    """Answers a call from the page's JavaScript: runs the function `name` of this package, such as
    "throws.why", on a JSON list of `arguments`, and returns a JSON reply.

    The reply has the `answer`; or the `error` in the question; or the download that is `missing`,
    for the page to fetch before it asks again. A module is imported only when it is called for, so
    that the first answer comes sooner.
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
