"""The names that the last release's manual shows still work."""

import json

import pytest

import cribstats
from tests.release import names

RELEASED = json.loads(names.RELEASED.read_text())


def test_every_function_and_argument_is_still_there():
    assert all(getattr(cribstats, name) for name in RELEASED["__all__"])
    now = names.arguments()
    for function, released in RELEASED["arguments"].items():
        in_order, in_order_now = (
            [name for name, kind, _ in arguments if kind != "KEYWORD_ONLY"]
            for arguments in (released, now[function])
        )
        assert in_order_now[: len(in_order)] == in_order
        is_optional = {name: optional for name, _, optional in now[function]}
        for name, _, was_optional in released:
            assert is_optional.pop(name) >= was_optional, (function, name)
        assert all(is_optional.values()), f"{function} needs a new argument"


def test_errors_are_caught_as_before():
    assert issubclass(cribstats.InputError, ValueError)
    assert issubclass(cribstats.CardError, cribstats.InputError)
    assert issubclass(cribstats.PlayError, cribstats.InputError)
    assert issubclass(cribstats.ModelError, RuntimeError)


def test_every_command_option_and_choice_is_still_there():
    now = names.options()
    for command, flags in RELEASED["options"].items():
        for flag, choices in flags.items():
            offered = now[command][flag]
            assert not offered or (choices and set(choices) <= set(offered)), (command, flag)


@pytest.mark.parametrize("name", RELEASED["output"])
def test_every_column_and_json_key_is_still_there(name):
    assert set(RELEASED["output"][name]) <= set(names.output_names(names.COMMAND_LINES[name]))


def test_every_field_is_still_there_and_in_its_place():
    now = {name: record._fields for name, record in names.results().items()}
    now["view"] = cribstats.View._fields
    for name, fields in RELEASED["fields"].items():
        assert list(now[name][: len(fields)]) == fields
