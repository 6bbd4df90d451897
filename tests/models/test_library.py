import shutil
from dataclasses import replace

import pytest

import cribstats
from cribstats.errors import ModelNote
from cribstats.models.library import SHIPPED, Library, current_library
from cribstats.models.network import NETWORK_INPUTS
from cribstats.rules import FIVE_CARD, STANDARD
from tests.release.test_stored import FIRST

FORMAT_1 = FIRST / "models"
HAND = "5H 5S JD 6C 7C 9D"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    monkeypatch.setenv("CRIBSTATS_MODELS", str(tmp_path / "mine"))
    return tmp_path / "mine"


@pytest.mark.filterwarnings("ignore::cribstats.errors.ModelNote")
def test_nothing_goes_stale_when_the_folder_changes(tmp_path, monkeypatch):
    def chances():
        setting = {"variant": "five-card", "score": "10*-10", "opponent": "expert"}
        throw = cribstats.analyse("4 5 6 J K", **setting).best
        return throw.win, cribstats.peg("4", hand="5 6 J", **setting).advice[0].win

    shipped, board = chances(), current_library().board(FIVE_CARD)
    Library(tmp_path).save_board(replace(board, chances=board.chances * 0), FIVE_CARD)
    monkeypatch.setenv("CRIBSTATS_MODELS", str(tmp_path))
    assert chances() == pytest.approx((1, 1), abs=0.001)  # the next dealer always loses
    monkeypatch.delenv("CRIBSTATS_MODELS")
    assert chances() == shipped and max(shipped) < 0.8


def test_shipped_files_stand_in_with_one_note_each(cli, folder):
    shutil.copy(SHIPPED / "standard-pegging.model", folder)
    result = cli(f"discard {HAND}")
    assert "throw 9D JD" in result.stdout
    assert result.stderr == (
        f"{folder} has no standard-expert.model, so the one that came with cribstats is used.\n"
    )
    with pytest.warns(ModelNote, match="standard-book"):
        cribstats.analyse(HAND, opponent="book")


def test_workers_leave_the_note_to_their_parent(cli, folder):
    result = cli("simulate casual random --variant five-card --games 200 --workers 2")
    assert result.stderr.count("five-card-casual.model") == 1


def test_a_folder_that_is_not_there_is_an_error(cli, folder):
    folder.rmdir()
    assert "which is not a folder" in cli(f"discard {HAND}", status=1).stderr


def test_the_check_measures_only_the_folder(cli, folder):
    assert "is missing" in cli("solve --check --variant five-card", status=1).stderr


@pytest.mark.parametrize(
    ("source", "name"),
    [
        *((top / f"five-card-{kind}.model", f"standard-{kind}")
          for top in (SHIPPED, FORMAT_1) for kind in ("expert", "pegging", "play", "board")),
        (SHIPPED / "standard-book.model", "standard-expert"),
        (FORMAT_1 / "three-player-book.model", "standard-expert"),
        (FORMAT_1 / "three-player-pegging.model", "standard-pegging"),
        (FORMAT_1 / "five-card-board.model", "standard-play"),
    ],
)  # fmt: skip
def test_one_model_cannot_pass_for_another(cli, folder, source, name):
    shutil.copy(source, folder / f"{name}.model")
    question = "peg --hand 5-6-7-9 --pone" if name.endswith("play") else f"discard {HAND}"
    error = cli(f"{question} --score 100-100* --opponent expert", status=1).stderr
    assert f"{name}.model holds another model" in error


def test_an_opponent_is_a_value():
    book = current_library().opponent("book", STANDARD)
    mine = replace(current_library().opponent("expert", STANDARD), name="mine", throws=book.throws)
    analysis = cribstats.analyse(HAND, opponent=mine, score="100*-100")
    assert analysis.opponent == "mine"
    against_book = cribstats.analyse(HAND, opponent="book", score="100*-100")
    assert analysis.best.crib == against_book.option(analysis.best.discard).crib
    assert cribstats.table("crib", opponent=mine).equals(cribstats.table("crib", opponent="book"))
    with pytest.raises(cribstats.InputError, match="plays the standard game"):
        cribstats.analyse("4 5 6 J K", opponent=mine, variant="five-card")


@pytest.mark.parametrize("network", NETWORK_INPUTS)
@pytest.mark.parametrize("change", ["swapped", "version"])
def test_a_network_that_takes_other_inputs_is_refused(monkeypatch, network, change):
    inputs = NETWORK_INPUTS[network]
    one, other, *rest = inputs.option.split()
    swapped = inputs._replace(option=" ".join([other, one, *rest]))
    monkeypatch.setitem(
        NETWORK_INPUTS, network, swapped if change == "swapped" else inputs._replace(version=9)
    )
    with pytest.raises(cribstats.ModelError, match="from another release"):
        Library(SHIPPED).champion(STANDARD)
