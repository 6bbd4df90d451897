import json

from cribstats.web.answers import answer


def asked(name, *arguments):
    """The reply, as the page gets it."""
    return json.loads(answer(name, json.dumps(arguments)))


def answered(name, *arguments):
    reply = asked(name, *arguments)
    assert "answer" in reply, reply
    return reply["answer"]
