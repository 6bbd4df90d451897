"""Programs and files from every release keep working. `record.py` wrote the fixtures."""

import json
import pickle
import re
import shutil
from copy import deepcopy

import pytest

import cribstats
from tests.release import record

releases = pytest.mark.parametrize("release", record.RELEASES, ids=lambda release: release.commit)


# Results that have been corrected, by their place in an answer, and how far each may have moved.
# With None, only the keys and the types are as they were.
CORRECTED = {
    # Every holding that the cards allow now keeps some chance, in suits as in ranks.
    r"^/peg('s explain)?/advice/2/replies": None,  # two rare ones have changed places
    r"^/peg('s explain)?/(advice|holds)": 0.02,
    r"^/advice/\d/win": 0.002,
    # A champion no longer tells apart throws that differ only in a chance of a flush in the crib.
    r"^champion/discards/\d/(win|game_points|skunk|skunked|loss)$": 1e-4,
    r"^/summary": None,  # drills are kept apart
    r"/reason$": None,  # a reason at a score speaks of the score
}


def each_of(*kinds):
    """Every command of these kinds, with its release."""
    cases = [
        pytest.param(release, line, id=f"{release.commit} {line}")
        for release in record.RELEASES
        for kind in kinds
        for line in getattr(release, kind)
    ]
    return pytest.mark.parametrize(("release", "line"), cases)


def check_same(old, new, where=""):
    """All that was there is still there, with the same value. More may come after it."""
    within = next((moved for place, moved in CORRECTED.items() if re.search(place, where)), 1e-8)
    if within is None:
        assert type(new) is type(old) and record.keys(old) <= record.keys(new), where
    elif isinstance(old, dict):
        assert list(new)[: len(old)] == list(old), where
        for key in old:
            check_same(old[key], new[key], f"{where}/{key}")
    elif isinstance(old, list):
        assert len(new) == len(old) or all(isinstance(name, str) for name in old), where  # columns
        for at, item in enumerate(old):
            check_same(item, new[at], f"{where}/{at}")
    else:
        assert new == (pytest.approx(old, abs=within) if isinstance(old, float) else old), where


@releases
def test_every_name_and_argument_is_still_there(release):
    released, now = release.pinned("functions"), record.functions()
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


@releases
def test_every_command_option_and_choice_is_still_there(release):
    now = record.commands()
    for command, flags in release.pinned("commands").items():
        for flag, choices in flags.items():
            offered = now[command][flag]
            assert not offered or (choices and set(choices) <= set(offered)), (command, flag)


@each_of("same_results", "same_shape")
def test_columns_keep_their_names_and_places(release, line):
    columns = release.pinned("headers")[line]
    assert record.header(release, line)[: len(columns)] == columns


@each_of("same_shape")
def test_json_keeps_its_keys(release, line):
    assert set(release.pinned("keys")[line]) <= record.keys(record.answer(release, line))


@each_of("same_results")
def test_commands_give_the_same_results(release, line):
    check_same(release.pinned("answers")[line], record.answer(release, line))


@releases
def test_python_gives_the_same_results(release):
    check_same(release.pinned("python"), json.loads(json.dumps(record.python_results(release))))


@each_of("from_models")
def test_released_model_files_open(release, line):
    models = release.folder / "models"
    result = record.ask(release, line, "json", CRIBSTATS_MODELS=str(models))
    assert not any(path.name in result.stderr for path in models.iterdir())  # none was passed over
    late_throw = line.startswith("discard") and "--score" in line and "--opponent" not in line
    check_same(release.pinned("answers")[line], json.loads(result.stdout), "champion" * late_throw)


@pytest.mark.parametrize(("release", "rows"), [*zip(record.RELEASES, (8, 12), strict=True)])
def test_a_released_log_opens_whole_and_can_be_added_to(cli, tmp_path, release, rows):
    log = shutil.copy(release.folder / "log.csv", tmp_path)
    before = cribstats.review(log)
    assert len(before) == len((tmp_path / "log.csv").read_text().splitlines()) - 1 == rows
    cli("train --hands 1 --seed 1 --log log.csv", stdin=f"{before['discard'][0]}\n")
    after = cribstats.review(log)
    assert len(after) == rows + 1 and after[list(before)][:rows].equals(before)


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
