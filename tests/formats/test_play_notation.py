from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cribstats
from cribstats import InputError, peg
from cribstats.cards import NAMES, hand_text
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
        ("a 4, a 6, a 5", 15, 5, 0),
        ("A 4 - a 6 - a 5", 15, 5, 0),
        ("a 7 (7), an 8 (15-2) and a king", 25, 0, 2),
        ("a 9 of clubs", 9, 0, 0),
        ("a 4 a 6", 12, 0, 0),
        ("a 4, 6 9", 20, 0, 0),
        ("4 A nine", 14, 0, 0),
        ("A, 4, A", 6, 0, 0),
        ("Me 3, Him 4, Me 5 for 3 points", 12, 3, 0),
        ("Her: 9\nMe: 6 (2 points)\nHer: 6 for two", 21, 2, 2),
        ("I led a 7. She played an 8, 15 for 2.", 15, 0, 2),
        ("Gordon K, Margo Q, Gordon 5, Gordon 3 for 1, Margo 9", 9, 1, 0),
        ("Jack: 6, Ann: 7", 13, 0, 0),
        ("Pone K, Dealer Q, Pone 9, Dealer go, Pone 1 point", 0, 1, 0),
        ("8 + 2 + 5 + 5 = 20", 20, 2, 2),
        ("7+8=15-2+6=21 for 3", 21, 3, 2),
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
        ("a 4, 6", "an ace\\?"),
        ("a 4, a 6, 9 2", "an ace\\?"),
        ("Me 3, Him 4, Me 5 for 2 points", "5 scores 3"),
        ("Me 3, Me 4", "4 is written under 'me', but it falls to dealer"),
        ("Dealer 3, Pone 4", "3 is written under 'dealer'"),
        ("Ann 3, Bob 4, Cy 5", "5 is written under 'cy'"),
        ("Me 7, Her 8, Me 2 points", "8 is written under 'me'"),
        ("7, 8, Pair 2", "Unknown card"),
        ("for 2", "before any card"),
        ("8 + 2 + 5 = 16", "makes a count of 15"),
        ("7 8 +2", "plus sign"),
        ("7? 8? (15-2) 6?", "suits .* have been lost"),
    ],
)
def test_a_mismatch_names_the_card(written, message):
    with pytest.raises(InputError, match=message):
        peg(written)


def test_who_laid_a_card_is_checked_against_my_hand():
    assert peg("Her 4, Me 4", hand="4 9 J K").player == "dealer"
    with pytest.raises(InputError, match="under 'her', but it falls to pone"):
        peg("Her 4", hand="4 9 J K", role="pone")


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
    hand = hand_text(keep) if len(keep) == rules.kept and rules.players > 2 else None
    assert list(peg(" ".join(words), hand=hand, variant=variant).points.values()) == points


@given(st.text("0123456789ATJQKCDHSgo()[]|/-? ,", max_size=30))
def test_any_text_is_a_play_or_an_input_error(text):
    try:
        assert peg(text).count <= 31
    except InputError as error:
        assert str(error)
