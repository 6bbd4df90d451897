"""A habit is true of the hand. The checks here count the cards for themselves."""

from collections import Counter
from io import StringIO
from itertools import combinations
from random import Random

import pytest

import cribstats
from cribstats.cards import hand_text

RANKS = "A23456789TJQK"


def ranks(cards):
    return sorted(RANKS.index(card[0]) for card in cards)


def is_fifteen(cards):
    return sum(min(rank + 1, 10) for rank in ranks(cards)) == 15


def is_pair(cards):
    return len(cards) == 2 and cards[0][0] == cards[1][0]


def is_run(cards):
    low = ranks(cards)[0]
    return len(cards) > 2 and ranks(cards) == list(range(low, low + len(cards)))


def is_flush(cards):
    return len({card[1] for card in cards}) == 1


def groups(cards):
    return [group for size in (2, 3, 4) for group in combinations(cards, size)]


def truths(mine, best, variant):
    """Whether each habit that is about points is true of `mine`, beside `best`."""
    thrown, kept, better = mine.discard.split(), mine.keep.split(), best.keep.split()
    split = [
        group for group in groups(better) if set(group) & set(thrown) and set(group) & set(kept)
    ]
    more_in_hand, theirs = best.hand > mine.hand, mine.role == "pone"
    best_from_cut, from_cut = (
        one.hand - cribstats.score(one.keep, variant=variant).total for one in (best, mine)
    )
    return {
        "breaking runs": more_in_hand and any(map(is_run, split)),
        "breaking pairs": more_in_hand and any(map(is_pair, split)),
        "breaking up fifteens": more_in_hand and any(map(is_fifteen, split)),
        "breaking a flush": more_in_hand and is_flush(better) and not is_flush(kept),
        "giving up nobs": more_in_hand and mine.discard.count("J") > best.discard.count("J"),
        "throwing away points": more_in_hand and (is_pair(thrown) or is_fifteen(thrown)),
        "overlooking the cut": more_in_hand and best_from_cut > from_cut,
        "giving away fives": theirs and mine.discard.count("5") > best.discard.count("5"),
        "feeding their crib": theirs and mine.crib > best.crib,
        "starving your crib": not theirs and mine.crib < best.crib,
        "overlooking pegging": mine.pegging < best.pegging,
    }


@pytest.mark.parametrize(
    ("variant", "dealt", "score", "hands"),
    [("standard", 6, "", 150), ("five-card", 5, "", 80), ("three-player", 5, "", 80),
     ("standard", 6, "30-34", 6)],
)  # fmt: skip
def test_each_habit_is_true_of_its_hand(variant, dealt, score, hands):
    random, rows, analyses = Random(3), ["cards,role,discard,score"], []
    for _ in range(hands):
        cards, role = hand_text(random.sample(range(52), dealt)), random.choice(["dealer", "pone"])
        analyses.append(cribstats.analyse(cards, role, variant=variant, score=score or None))
        rows.append(f"{cards},{role},{random.choice(analyses[-1].options[1:]).discard},{score}")
    frame, seen = cribstats.review(StringIO("\n".join(rows)), variant=variant), Counter()
    for analysis, row in zip(analyses, frame.itertuples(), strict=True):
        true = truths(analysis.option(row.discard), analysis.option(row.by_best), variant)
        if row.kind in true:
            assert true[row.kind], row
            seen[row.kind] += 1
    assert seen.total() > hands / 2
    assert len(seen) >= 9 or hands < 150


@pytest.mark.parametrize(
    ("row", "habit"),
    [
        ("3D 6H 7C 7S TD KH,dealer,7C 7S", "throwing away points"),
        ("4D 6H 6D 8C JS KS,dealer,8C JS", "overlooking the cut"),
        ("6C 7D 7H 8S QC KD,dealer,6C 8S", "breaking runs"),
    ],
)
def test_only_what_was_dealt_and_parted_is_called_broken(row, habit):
    assert cribstats.review(StringIO(f"cards,role,discard\n{row}"))["kind"][0] == habit
