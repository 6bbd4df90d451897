from itertools import combinations

import numpy as np
import pytest

import cribstats
from cribstats.analysis.their_suits import suits_in_play
from cribstats.models.library import current_library
from cribstats.notation import parse_cards
from cribstats.rules import STANDARD
from cribstats.scoring.combinatorics import set_number


@pytest.mark.parametrize(
    ("shown", "mine"),
    [
        ("4H 9H", "2C 2H 7S QH KD KS 8H"),
        ("4H 9H JH", "2C 2H 7S QH KD KS 8H"),
        ("4H 9S", "2C JD 7S QH KD KS 8H"),
        ("JS 9S 3S 2S", "2C JD 7S QH KD KS 8H"),
        ("JH 2D", "2C JD 7S QH KD KS 8H"),
        ("6C 6D", "2C JH 7S QH KD KS 8H"),
    ],
)
def test_suits_agree_with_dealing_out_the_rest_of_their_hand(shown, mine):
    """The last of my cards is the starter."""
    shown, mine = parse_cards(shown).cards, parse_cards(mine).cards
    rest, extras = [card for card in range(52) if card not in shown + mine], {}
    for hidden in combinations(rest, 4 - len(shown)):
        count = cribstats.score(shown + hidden, mine[-1])
        keep = set_number(card // 4 for card in shown + hidden)
        extras.setdefault(keep, []).append(count.flush + count.nobs)
    opponent = current_library().opponent("random", STANDARD)
    found = suits_in_play(opponent, "pone", shown, mine, mine[-1])
    for keep, points in extras.items():
        chances = np.zeros(7)
        for more, chance in found.extras:
            chances[more] += chance[mine[-1] // 4, keep]
        assert chances == pytest.approx(np.bincount(points, minlength=7) / len(points), abs=1e-9)
