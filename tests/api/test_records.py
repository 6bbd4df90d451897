"""A result holds all of its fields, so the usual ways to compare, store and tabulate it work."""

import pickle
from copy import deepcopy

import pandas as pd
import pytest

import cribstats
from tests.release.names import results


def test_records_survive_pickling_and_make_whole_dataframes():
    for record in results().values():
        assert pickle.loads(pickle.dumps(record)) == record
        assert list(pd.DataFrame([record])) == list(record._asdict())


def test_a_dataframe_of_advice_has_every_figure():
    result = cribstats.peg("K", hand="3 5 7 9", score="50*-52")
    table = result.to_frame()
    assert pd.DataFrame(result.advice)[list(table)].equals(table)
    assert (table["own"] - table["theirs"]).tolist() == pytest.approx(table["value"].tolist())


def test_records_that_differ_in_any_field_are_unequal():
    assert cribstats.odds("96*-104") == cribstats.odds("96-104", "dealer")
    assert cribstats.odds("96*-104") != cribstats.odds("96*-104", by="game-points")
    plain, explained = (cribstats.peg("4 6", hand="4 5 J K", explain=e) for e in (False, True))
    assert plain == cribstats.peg("4-6", hand="4 5 J K") != explained


def test_a_stored_result_can_still_be_explained():
    result = cribstats.peg(hand="A-4-7-9", role="pone")
    assert str(pickle.loads(pickle.dumps(result)).explain()) == str(result.explain())
    analysis = cribstats.analyse("5H 5S JD 6C 7C 9D", score="100*-100")
    assert pickle.loads(pickle.dumps(analysis)).options == analysis.options


def test_players_can_be_copied():
    players = [cribstats.make_player("expert")] * 2
    assert cribstats.play_game(players, seed=1) == cribstats.play_game(deepcopy(players), seed=1)
