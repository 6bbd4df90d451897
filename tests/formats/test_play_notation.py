from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribstats
from cribstats import InputError, peg
from cribstats.cards import NAMES, card_text
from cribstats.rules import VARIANTS


@pytest.mark.parametrize(
    ("written", "count", "pone", "dealer"),
    [
        ("3 K 2 (15-2)", 15, 2, 0),
        ("3 K 2 [15 for 2]", 15, 2, 0),
        ("3(3) K(13) 2(15–2)", 15, 2, 0),
        ("4 2 (6)", 6, 0, 0),
        ("7 8 (15-2) K 4 (29-1) 9", 9, 0, 3),
        ("7 8 (15-2) K 4 (29-1)", 0, 0, 3),
        ("7 8 (15) K 4 (29) go (1) 9", 9, 0, 3),
        ("7 8 K 4 (29 go) 9", 9, 0, 3),
        ("7C 8D KS 4H | 9S", 9, 0, 3),
        ("7C 8D KS 4H / 9S", 9, 0, 3),
        ("7C 8D KS 4H    9S", 9, 0, 3),
        ("K/Q/5/3", 28, 0, 0),
        ("K Q 9 go go 7", 7, 1, 0),
        ("J 3 T A go 3 go A go T 8", 0, 1, 1),
        ("3 A ?", 4, 0, 0),
        ("['4♠', '6♥', '5♦']", 15, 5, 0),
        ("(K Q 9) (7 4 T 6) (8)", 0, 2, 1),
        ("4 6 (10) 5 (15-5) 7 (22-4) 8 (30-6) 5 T (15-2) 5 (20-1)", 0, 13, 5),
    ],
)
def test_the_ways_to_write_a_play(written, count, pone, dealer):
    result = peg(written)
    assert (result.count, result.points) == (count, {"pone": pone, "dealer": dealer})


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("4 2 (7)", "2 makes a count of 6, but 7 is written"),
        ("7 8 (15-3)", "8 scores 2 at a count of 15, but 3 is written"),
        ("7 8 (15-0)", "8 scores 2"),
        ("K Q 5 (25-1) 3", "cannot hold 3"),
        ("K Q 5 | 3", "cannot hold 3"),
        ("7 8 | K 4 9", "ending at 15, after 8"),
        ("7 8 15-2", "15 is no card"),
        ("7 8 (15-2-2)", "Brackets hold the count"),
        ("7 8 (15-2", "has no partner"),
        ("7 8 (fifteen two)", "Unknown card"),
    ],
)
def test_a_mismatch_names_the_card(written, message):
    with pytest.raises(InputError, match=message):
        peg(written)


def test_a_go_that_was_left_out_is_found_from_my_hand():
    result = peg("K Q 5 3", hand="K 5 3 9", role="pone", seen="3 3 3")
    assert [(laid.player, laid.card) for laid in result.plays[-2:]] == [
        ("dealer", "go"),
        ("pone", "3"),
    ]


@given(st.sampled_from(list(VARIANTS)), st.integers(0, 10**6))
def test_a_real_play_reads_alike_in_any_style(variant, seed):
    rules, random = VARIANTS[variant], Random(seed)
    players = [cribstats.make_player("random")] * rules.players
    game = cribstats.play_game(players, variant=variant, seed=seed, first_dealer=rules.players - 1)
    events = [e for e in game.events if e.deal == 1 and e.kind in ("lay", "go", "go point")]
    words, points = [], [0] * rules.players
    for event, later in zip(events, [*events[1:], None], strict=True):
        points[event.player] += event.points
        if event.kind == "lay":
            words.append(NAMES[event.cards[0]])
            words += random.choice([[], [f"({event.count})"], [f"({event.count}-{event.points})"]])
            words += ["|"] * (event.count == 31 and later is not None and random.random() < 0.5)
        words += ["go"] * (event.kind == "go")
    keep = [e.cards[0] for e in events if e.kind == "lay" and e.player == 0]
    hand = card_text(keep) if len(keep) == rules.kept and rules.players > 2 else None
    assert list(peg(" ".join(words), hand=hand, variant=variant).points.values()) == points


@given(st.text("0123456789ATJQKCDHSgo()[]|/-? ,", max_size=30))
def test_any_text_is_a_play_or_an_input_error(text):
    try:
        assert peg(text).count <= 31
    except InputError as error:
        assert str(error)
