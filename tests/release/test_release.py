"""Programs and files from the first release keep working. `record.py` wrote the fixtures."""

import json
import pickle
import shutil
from copy import deepcopy

import pytest

import cribstats
from tests.release import record


def pinned(name):
    return json.loads((record.HERE / f"{name}.json").read_text())


def check_same(old, new, where=""):
    """All that was there is still there, with the same value. More may come after it."""
    if isinstance(old, dict):
        assert list(new)[: len(old)] == list(old), where
        for key in old:
            check_same(old[key], new[key], f"{where}/{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for at, item in enumerate(old):
            check_same(item, new[at], f"{where}/{at}")
    else:
        assert new == (pytest.approx(old, abs=1e-8) if isinstance(old, float) else old), where


def test_every_name_and_argument_is_still_there():
    released, now = pinned("functions"), record.functions()
    assert set(released.pop("__all__")) <= set(cribstats.__all__)
    for name, arguments in released.items():
        in_order = [old[0] for old in arguments if old[1] != "KEYWORD_ONLY"]
        assert [new[0] for new in now[name] if new[1] != "KEYWORD_ONLY"][
            : len(in_order)
        ] == in_order
        optional = {new[0]: new[2] for new in now[name]}
        for argument, _, was_optional in arguments:
            assert optional.pop(argument) >= was_optional, (name, argument)
        assert all(optional.values()), f"{name} needs a new argument"


def test_errors_are_caught_as_before():
    assert issubclass(cribstats.InputError, ValueError)
    assert issubclass(cribstats.CardError, cribstats.InputError)
    assert issubclass(cribstats.PlayError, cribstats.InputError)
    assert issubclass(cribstats.ModelError, RuntimeError)


def test_every_command_option_and_choice_is_still_there():
    now = record.commands()
    for command, flags in pinned("commands").items():
        for flag, choices in flags.items():
            offered = now[command][flag]
            assert not offered or (choices and set(choices) <= set(offered)), (command, flag)


@pytest.mark.parametrize(("line", "columns"), pinned("headers").items(), ids=pinned("headers"))
def test_columns_keep_their_names_and_places(line, columns):
    assert record.header(line)[: len(columns)] == columns


@pytest.mark.parametrize("line", record.SAME_SHAPE)
def test_json_keeps_its_keys(line):
    assert set(pinned("keys")[line]) <= record.keys(record.answer(line))


@pytest.mark.parametrize("line", record.SAME_RESULTS)
def test_commands_give_the_same_results(line):
    check_same(pinned("answers")[line], record.answer(line))


def test_python_gives_the_same_results():
    check_same(pinned("python"), json.loads(json.dumps(record.python_results())))


@pytest.mark.parametrize("line", record.FROM_MODELS)
def test_released_model_files_open(line):
    result = record.ask(line, "json", CRIBSTATS_MODELS=str(record.HERE / "models"))
    assert result.stderr == ""  # so no shipped file stood in
    check_same(pinned("answers")[line], json.loads(result.stdout))


def test_a_released_log_opens_whole_and_can_be_added_to(cli, tmp_path):
    log = shutil.copy(record.HERE / "log.csv", tmp_path)
    before = cribstats.review(log)
    assert len(before) == len((tmp_path / "log.csv").read_text().splitlines()) - 1 == 8
    cli("train --hands 1 --seed 1 --log log.csv", stdin=f"{before['discard'][0]}\n")
    after = cribstats.review(log)
    assert len(after) == 9 and after[list(before)][:8].equals(before)


def test_results_can_still_be_pickled():
    analysis = cribstats.analyse(record.HAND, score="100*-100")
    assert pickle.loads(pickle.dumps(analysis)).options == analysis.options
    players = [cribstats.make_player("expert")] * 2
    game = cribstats.play_game(players, seed=1)
    assert pickle.loads(pickle.dumps(game)) == cribstats.play_game(deepcopy(players), seed=1)


def test_the_results_of_peg_unpack_as_released_and_keep_their_newer_fields():
    result = cribstats.peg(hand="A-4-7-9", role="pone", explain=True)
    _plays, _points, count, _turn, _player, advice = result
    card, value, _probability, win = best = advice[0]
    assert (count, card, win) == (0, best.card, None)
    assert value == pytest.approx(best.own - best.theirs)

    for twin in pickle.loads(pickle.dumps(result)), result._replace(count=0):
        assert twin._asdict() == result._asdict()
        assert twin.holds and twin.advice[0].replies == best.replies
    assert best._replace(own=9, card="K")._asdict() == best._asdict() | {"own": 9, "card": "K"}
