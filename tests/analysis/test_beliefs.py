import shutil
from collections import Counter
from math import comb, prod

import numpy as np
import pytest

import cribstats
from cribstats.analysis.beliefs.their_cards import outlook
from cribstats.combinatorics import rank_sets, set_number, set_numbers
from cribstats.models.opponents import PEGGING_UNIT, opponent_for
from cribstats.models.store import load_model, model_folder, save_model
from cribstats.models.throw_policy import WHOLE
from cribstats.notation import parse_cards
from cribstats.rules import STANDARD, VARIANTS
from tests import oracle
from tests.rivals import deal_around


def test_the_outlook_agrees_with_a_plain_sum_over_their_hands():
    opponent, unseen = opponent_for("book", STANDARD), [4, 4, 4, 4, 1, 3, 4, 4, 4, 4, 2, 4, 4]
    expected, sets = np.zeros((13, 91)), rank_sets(6).tolist()
    for deal, _, throw, share in zip(
        *(part.tolist() for part in opponent.throws["pone"][:4]), strict=True
    ):
        held = Counter(sets[deal])
        if weight := share * prod(comb(unseen[rank], n) for rank, n in held.items()):
            for starter in range(13):
                expected[starter, throw] += weight * (unseen[starter] - held[starter])
    expected /= expected.sum(axis=1, keepdims=True)
    assert outlook(opponent, "dealer", np.array(unseen)).crib == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("variant", "name", "role", "cards"),
    [
        ("standard", "expert", "dealer", "5H 5S JD 6C 7C 9D"),
        ("standard", "book", "pone", "2H 3H 8H TH QH KS"),
        ("standard", "casual", "pone", "AC AD AH 4S JC JS"),
        ("five-card", "expert", "pone", "4C 5C 6C JC JD"),
        ("three-player", "book", "pone", "5H 5S JD 6C 7C"),
        ("four-player", "expert", "partner", "5H 9S JD QC KC"),
    ],
)
def test_values_agree_with_dealing_real_cards(variant, name, role, cards):
    opponent, deals = opponent_for(name, VARIANTS[variant]), 150_000
    analysis = cribstats.analyse(cards, role, opponent=name, variant=variant)
    others, keeps, starters = deal_around(parse_cards(cards).cards, opponent, role, deals, seed=3)
    for option in analysis.options[::2]:
        throw = np.tile(parse_cards(option.discard).cards, (deals, 1))
        cribs = oracle.shows(np.column_stack([throw, others, starters]), True)
        assert option.crib == pytest.approx(cribs.mean(), abs=4 * cribs.std() / deals**0.5)
        assert option.crib_sd == pytest.approx(cribs.std(), abs=0.05)
        if opponent.rules.players == 2:
            mine = set_number(card // 4 for card in parse_cards(option.keep).cards)
            pairs = opponent.pegging[:, mine] if role == "dealer" else -opponent.pegging[mine]
            pegging = pairs[set_numbers(keeps // 4)] * PEGGING_UNIT
            assert option.pegging == pytest.approx(
                pegging.mean(), abs=4 * pegging.std() / deals**0.5
            )


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", ["casual", "book", "expert"])
def test_every_deal_has_a_whole_policy(variant, name):
    rules = VARIANTS[variant]
    for policy in opponent_for(name, rules).throws.values():
        shares = np.bincount(policy.deal, policy.share)
        assert set(shares) == {0, WHOLE}
        assert np.count_nonzero(shares) == {6: 18_395, 5: 6_175}[rules.dealt]


def test_a_thinking_opponent_feeds_their_crib_and_starves_mine():
    def mean(opponent):
        return cribstats.table("crib", opponent=opponent).groupby("role")["crib"].mean()

    change = mean("book") - mean("random")
    assert -0.7 < change["dealer"] < -0.3 < 0.3 < change["pone"] < 0.8


def test_the_models_fit_their_budget():
    assert sum(path.stat().st_size for path in model_folder().glob("*.model")) < 25_000_000


def test_a_model_reads_back(tmp_path):
    arrays = {"plain": np.arange(7, dtype=np.int16), "packed": np.eye(5)}
    save_model(tmp_path / "x.model", arrays, deflate=["packed"])
    np.testing.assert_equal(load_model(tmp_path / "x.model"), arrays)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (None, "is missing"),
        (lambda data: b"", "is damaged"),
        (lambda data: data[:-4096], "is damaged"),
        (lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:], "is damaged"),
        (lambda data: data.replace(b"model 1 ", b"model 2 ", 1), "has format 2"),
    ],
)
def test_a_bad_model_gives_a_clear_error(cli, tmp_path, monkeypatch, spoil, message):
    shutil.copy(model_folder() / "five-card-pegging.model", tmp_path)
    if spoil:
        data = (model_folder() / "five-card-book.model").read_bytes()
        (tmp_path / "five-card-book.model").write_bytes(spoil(data))
    monkeypatch.setenv("CRIBSTATS_MODELS", str(tmp_path))
    error = cli("discard 4-5-6-J-K --variant five-card --opponent book", status=1).stderr
    assert message in error and "cribstats solve" in error
