"""Fresh mistakes with cards, and a check of every figure and card that their reasons name.

The check lays out the search's lines one by one under the plain rules, and counts for itself.
"""

import re
from collections import defaultdict
from itertools import islice
from random import Random

from cribstats.cards import PIPS, RANKS
from cribstats.coaching.cards import grade_card
from cribstats.coaching.drills import Wanted, card_drills
from cribstats.models.play import GO, NO_MOVE
from cribstats.position import Position
from cribstats.rules import STANDARD
from cribstats.scoring.play import play_combinations

SHARE, CARDS = (
    r"([<>]?[\d.]+)%",
    r"((?:an? \w|any ten-card)(?:(?:, | or )(?:an? \w|any ten-card))*)",
)


def mistakes(seed, number):
    """Each is a drill and the grade of a wrong card. They are early and late in turn."""
    random = Random(seed)
    early = card_drills(random, Wanted(STANDARD, STANDARD.roles, Position(30, 34)))
    late = card_drills(random, Wanted(STANDARD, STANDARD.roles, late=True))

    def wrong_cards(drills):
        for drill in drills:
            card = random.choice(drill.ranked.advice[1:]).card
            if (grade := grade_card(drill.ranked, card)).habit:
                yield drill, grade

    in_turn = zip(wrong_cards(early), wrong_cards(late), strict=True)
    return list(islice((mistake for pair in in_turn for mistake in pair), number))


def happenings(ranked, card):
    """By event: its chance after laying that card, up to the end of the game."""
    lines = ranked.prospects[[advice.card for advice in ranked.advice].index(card)].lines
    chances = defaultdict(float)
    for moves, chance in zip(lines.moves().T.tolist(), lines.chances, strict=True):
        for event in events_of([move for move in moves if move != NO_MOVE], ranked):
            chances[event] += chance
    return chances


def events_of(moves, ranked):
    """Whose card each is follows from the cards that fit, since a player who can play must."""
    turn = ranked.turn
    held, pile, count, me = list(turn.held), list(turn.pile), turn.count, True
    needs = dict(zip((True, False), ranked.position.needs(STANDARD), strict=True))
    ranks, events, first_count, mine = [move for move in moves if move != GO], set(), True, []
    theirs_left = 4 - sum(seat != turn.seat for seat, _ in turn.laid)
    for at, rank in enumerate(ranks):
        follows_me = bool(pile) and at > 0 and me
        i_can = any(count + PIPS[one] <= 31 for one in held)
        me = at == 0 or (i_can and (not me or not they_can(ranks[at:], held, count, theirs_left)))
        if me:
            held.remove(rank)
            my_last = RANKS[rank] if at else "this"
            mine.append("this" if not at else RANKS[rank] if RANKS[rank] not in mine else "again")
        theirs_left -= not me
        count += PIPS[rank]
        scored = dict(play_combinations(pile, rank, count))
        pile.append(rank)
        later = ranks[at + 1 :]
        ends = not later or count + PIPS[later[0]] > 31
        combined = sum(scored.values()) - 2 * (count == 31)
        if combined and (me or follows_me):
            events.add(("mine" if me else "theirs", mine[-1]))
        needs[me] -= combined
        if ends and min(needs.values()) > 0:
            if first_count:
                events |= {("end", me), ("end", me, my_last), ("end", me, count == 31)}
            elif not later:
                events |= {("last", me), ("last", me, my_last)}
            needs[me] -= 1 + (count == 31)
            pile, count, first_count = [], 0, False
        if min(needs.values()) <= 0:
            return events | {("pegs out", me)}
    return events


def they_can(ranks, held, count, cards):
    theirs = list(ranks)
    for rank in held:
        theirs.remove(rank)
    return cards and any(count + PIPS[rank] <= 31 for rank in theirs)


def is_about(printed, chance):
    if printed[0] in "<>":
        return chance < 0.005 if printed[0] == "<" else chance > 0.995
    return abs(float(printed) - 100 * chance) <= (0.051 if "." in printed else 0.501)


def ranks_in(cards):
    return {*re.findall(r"\ban? (\w)\b", cards), *"TJQK" * ("ten-card" in cards)}


def checked(drill, grade):
    """The name of the reason's mechanism, once all that it says has been found true."""
    ranked, (opening, how) = drill.ranked, grade.reason.split(". ")
    advice = {one.card: one for one in ranked.advice}
    best, other = advice[grade.best], advice[grade.choice]
    need, their_need = ranked.position.needs(STANDARD)
    assert opening.startswith(f"Better: lay {ranked.advice[0].card}") and how.endswith(".")
    for who, holes in re.findall(
        r"(you|they) (?:need|must peg|peg) (?:only )?(\d+)\b(?! more)", opening
    ):
        assert int(holes) == (need if who == "you" else their_need)
    for name, count in re.findall(r"(It|\w\w) makes (\d+)", how):
        card = best.card if name == "It" else name
        assert int(count) == ranked.turn.count + PIPS[RANKS.index(card[0])]

    def found(pattern):
        return (match := re.search(pattern, how)) and match.groups()

    if said := found(r"It (?:scores (\d+) at once|pegs out at once)"):
        points = ranked.turn.points_for(RANKS.index(best.card[0]))
        assert points == int(said[0]) if said[0] else points >= need
        return "at once"

    def makes(*cards):
        *pile, last = [*ranked.turn.pile, *(RANKS.index(card[0]) for card in cards)]
        names = dict(play_combinations(pile, last, sum(PIPS[rank] for rank in (*pile, last))))
        return names or ["go"]

    if said := found(rf"lets them (peg out|score) {SHARE} .*? with (.*); .*? {SHARE}"):
        least = their_need if said[0] == "peg out" else 1
        risks = [
            {r.card: r.chance for r in one.replies if r.points >= least} for one in (other, best)
        ]
        assert is_about(said[1], sum(risks[0].values())) and is_about(
            said[3], sum(risks[1].values())
        )
        for cards, made in (part.split(" for ") for part in said[2].split(", or ")):
            assert ranks_in(cards) <= risks[0].keys()
            assert all(name in made for rank in ranks_in(cards) for name in makes(other.card, rank))
        return "denies"
    if said := found(rf"trap: if they lay {CARDS}, as they will {SHARE} .* (\w) makes (.*)\."):
        replies = [reply for reply in best.replies if reply.card in ranks_in(said[0])]
        assert is_about(said[1], sum(reply.chance for reply in replies))
        assert {reply.answer for reply in replies} == {said[2]}
        assert all(n in said[3] for r in replies for n in makes(best.card, r.card, said[2]))
        return "trap"

    after, otherwise = (happenings(ranked, card.card) for card in (best, other))
    shares, named = re.findall(SHARE, how), found(r"[Yy]our (\w)\b")
    rank = named[0] if named else best.card[0]
    if "big score" in how:
        check_the_aim(how, shares, ranked, [best, other], [after, otherwise])
        return "big score"
    name, chances = next(
        (name, chances)
        for name, words, chances in [
            ("go now", "or 31 is yours", [each["end", True] for each in (after, otherwise)]),
            ("their go", "or 31 is theirs", [each["end", False] for each in (after, otherwise)]),
            ("their 31", "31 is theirs", [each["end", False, True] for each in (after, otherwise)]),
            (
                "for the go",
                "for the go or",
                [each["end", True, rank] for each in (after, otherwise)],
            ),
            ("last card", "last card", [each["last", True] for each in (after, otherwise)]),
            ("saves", "a saved", [after["mine", rank], otherwise["mine", best.card[0]]]),
            ("saves", "goes on to score", [each["mine", rank] for each in (after, otherwise)]),
            ("sheds", "for later", [otherwise["theirs", rank], after["theirs", "this"]]),
            ("sheds", "worse moment", [otherwise["theirs", rank], after["theirs", rank]]),
            ("in general", "spread thinly", []),
        ]
        if words in how
    )
    assert len(shares) <= len(chances) and all(map(is_about, shares, chances)), (how, chances)
    if len(shares) == 2:  # and they are a reason for the advice, not against it
        assert (chances[0] < chances[1]) == name.startswith("their"), (how, chances)
    assert not named or RANKS.index(rank) in ranked.turn.held
    assert name != "last card" or after["last", True, rank] > 0
    return name


def check_the_aim(how, shares, ranked, cards, events):
    """Pegging out is counted here. The endings in the show are checked against the chances."""
    endings = [ranked.prospects[ranked.advice.index(card)].endings for card in cards]
    aims = {
        "you peg out": [each["pegs out", True] for each in events],
        "they peg out": [each["pegs out", False] for each in events],
        "you are out first": [each.out for each in endings],
        "they are out first": [each.they_are_out for each in endings],
        "you give a skunk": [card.skunk for card in cards],
        "you are skunked": [card.skunked for card in cards],
    }
    ((aim, chances),) = [(aim, chances) for aim, chances in aims.items() if aim in how]
    assert len(shares) == 2 and all(map(is_about, shares, chances)), (how, chances)
    assert (chances[0] < chances[1]) == (aim.startswith("they") or "skunked" in aim), how
