"""Counting a hand: how it is said, what a wrong total has missed, and hands to practise on."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from random import Random
from typing import NamedTuple

from cribstats.cards import Hand
from cribstats.formats.blocks import Block, Table
from cribstats.rules import CRIB_SIZE, HEELS, Rules
from cribstats.scoring.show import Combination, Score, itemise
from cribstats.words import listed

KINDS = ("fifteen", "pair", "run", "flush", "nobs")  # in the order that they are counted
_NUMBERS = (
    "nothing one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_OF_A_KIND = {2: "a pair", 6: "a pair royal", 12: "a double pair royal"}  # by points
_RUNS = {2: "a double run", 3: "a triple run", 4: "a double-double run"}  # by how many there are
_FOR_ONE = {"go": "one for the go", "last card": "one for last"}
_ANY_HAND = 5  # the weight of a hand at random, where each kind starts with 1
_A_SLIP = 4  # what each slip adds to the weight of its kind


class LookAlike(NamedTuple):
    """Something that looks like a score, and is not."""

    kind: str
    points: int  # that it seems to be worth
    why_not: str


class CountVerdict(NamedTuple):
    sentence: str
    slips: list[str]  # the kinds of combination that a wrong total is put down to
    missed: Sequence[Combination] = ()
    is_right: bool = False


def spoken(score: Score) -> str:
    """Returns a hand's score in the words that a player uses to count it aloud in the show.

    >>> spoken(itemise(Hand((0, 4, 8, 9, 48)), crib=False))
    'Fifteen two, fifteen four, and a double run is twelve.'
    """
    total, phrases = 0, list[str]()
    for name, points in _calls(score):
        total += points
        link = " " if name == "fifteen" else " is " if phrases else " for "
        phrases.append(f"{name}{link}{in_words(total)}")
    if not phrases:
        return "Nineteen, as players say: nothing to count."
    if len(phrases) > 1 and not phrases[-1].startswith("fifteen"):
        phrases[-1] = f"and {phrases[-1]}"
    return ", ".join(phrases).capitalize() + "."


def called(count: int, scored: Sequence[tuple[str, int]]) -> str:
    """What a player says on laying a card.

    >>> called(15, [("fifteen", 2), ("run", 3)])
    'fifteen two, and a run of three is five'
    >>> called(24, [("pair", 2), ("last card", 1)])
    'twenty-four, a pair for two, and one for last is three'
    """
    total, phrases = 0, [in_words(count)]
    for name, points in scored:
        total += points
        if name in ("fifteen", "thirty-one"):
            phrases = ["fifteen two" if name == "fifteen" else "thirty-one for two"]
        elif name in _FOR_ONE:
            phrases.append(_FOR_ONE[name] + (f" is {in_words(total)}" if total > points else ""))
        else:
            what = f"a run of {in_words(points)}" if name == "run" else _OF_A_KIND[points]
            phrases.append(f"{what} {'is' if total > points else 'for'} {in_words(total)}")
    return ", and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def in_words(number: int) -> str:
    """A number from 0 to 39, spelt out."""
    words = _NUMBERS.split()
    if number < 20:
        return words[number]
    tens = "twenty" if number < 30 else "thirty"
    return f"{tens}-{words[number % 10]}" if number % 10 else tens


def count_blocks(score: Score, verdict: CountVerdict | None = None) -> list[Block]:
    """Returns text and a table that teach how a hand is counted: the count aloud, each scoring
    combination (marking any that the `verdict` says were missed), and what only seems to score."""
    total, rows, missed = 0, [], verdict.missed if verdict else ()
    for found in score.combinations:
        total += found.points
        rows.append([found.kind, found.cards, found.points, total, "<-" if found in missed else ""])
    table = Table(["", "cards", "points", "total", ""], rows, left=(0, 1))
    notes = [each.why_not for each in look_alikes(score)]
    notes = [note for note in notes if not (verdict and note in verdict.sentence)]
    notes += [] if score.suited else ["Suits are unknown, so no flush or nobs is counted."]
    return [spoken(score), *([table] if rows else []), *([" ".join(notes)] if notes else [])]


def look_alikes(score: Score) -> Iterator[LookAlike]:
    held, starter = score.hand.split(), score.starter
    ranks = {card[0] for card in [*held, starter] if card}
    if ranks >= set("QKA") or ranks >= set("KA2"):
        yield LookAlike("run", 3, "Aces are low, so no run goes from the king to the ace.")
    if starter.startswith("J"):
        told = f"A jack that is cut is not nobs: the dealer pegs {HEELS} for his heels at the cut."
        yield LookAlike("nobs", 1, told)
    elif score.suited and starter and not score.nobs and "J" in score.hand:
        yield LookAlike("nobs", 1, "Only the jack of the starter's suit is nobs.")
    suits = Counter(card[1] for card in [*held, starter] if card[1:])
    if max(suits.values(), default=0) == len(held) and starter and not score.flush:
        told = "The starter cannot make up a flush: all the cards in the hand must be of one suit."
        if score.crib:
            told = "Four of a suit is no flush in the crib, where all five cards must match."
        yield LookAlike("flush", len(held), told)


def judge_count(score: Score, claimed: int) -> CountVerdict:
    """Says whether a claimed total is right, and what was probably missed or added if not."""
    over = claimed - score.total
    if not over:
        return CountVerdict(f"Right: {score.total}.", [], is_right=True)
    opening = f"It is {score.total}, not {claimed}."
    if over > 0:
        for kind, points, why_not in look_alikes(score):
            if points == over:
                return CountVerdict(f"{opening} {why_not}", [kind])
        has_a_long_run = any(one.kind == "run" and one.points > 3 for one in score.combinations)
        if has_a_long_run and over % 3 == 0:
            return CountVerdict(f"{opening} A run counts only at its full length.", ["run"])
        twice = [found for found in score.combinations if found.points == over]
        if not twice:
            return CountVerdict(opening, [])
        told = f"{opening} You may have counted {_name(twice[0])} twice."
        return CountVerdict(told, [twice[0].kind])

    hardest_first = sorted(score.combinations, key=_how_easy_to_see)
    for size in range(1, len(hardest_first) + 1):
        groups = combinations(hardest_first, size)
        fitting = (group for group in groups if sum(found.points for found in group) == -over)
        if missed := next(fitting, None):
            is_sure = not claimed or next(fitting, None) is None
            missed = tuple(sorted(missed, key=score.combinations.index))
            names = listed(list(map(_name, missed)))
            told = f"{opening} You {'missed' if is_sure else 'may have missed'} {names}."
            return CountVerdict(told, list(dict.fromkeys(one.kind for one in missed)), missed)
    longest = max(score.combinations, key=lambda found: found.points)
    if longest.kind not in ("run", "flush"):  # only those score a point for each card
        return CountVerdict(f"{opening} Each fifteen and each pair scores 2.", [longest.kind])
    told = f"{opening} You may have missed a card of {_name(longest)}."
    return CountVerdict(told, [longest.kind], [longest])


def hand_to_count(random: Random, rules: Rules, slips: Mapping[str, int]) -> Score:
    """Deals a random hand or crib for counting practice. It favours the kinds of score, such as
    "run", that the player has miscounted; `slips` tallies those mistakes by kind."""
    weights = [_ANY_HAND, *(1 + _A_SLIP * slips.get(kind, 0) for kind in KINDS)]
    (kind,), crib = random.choices([None, *KINDS], weights), random.random() < 1 / 3
    while True:
        cards = random.sample(range(52), (CRIB_SIZE if crib else rules.kept) + 1)
        score = itemise(Hand(tuple(cards)), crib)
        if kind is None or kind in kinds_tested(score):
            return score


def kinds_tested(score: Score) -> set[str]:
    """Returns the kinds of score, such as "run", that are easy to miscount in this hand. Counting
    practice uses them to pick hands that test the player's weak spots."""
    times = Counter(found.kind for found in score.combinations)
    several = {kind for kind in times if times[kind] > 1 or kind not in ("fifteen", "pair")}
    return several | {each.kind for each in look_alikes(score)}


def slips_after(slips: Mapping[str, int], score: Score, verdict: CountVerdict) -> dict[str, int]:
    """Returns the tally of counting mistakes by kind (such as "run"), updated for one answer. A
    wrong total adds 1 to each kind at fault; a right one takes 1 from each that was tested."""
    cleared = Counter(kinds_tested(score) if verdict.is_right else ())
    return dict(Counter(slips) + Counter(verdict.slips) - cleared)


def _calls(score: Score) -> Iterator[tuple[str, int]]:
    """Yields each phrase of counting a hand aloud, such as "a pair", with its points, in the order
    spoken. A double run is one phrase."""
    by_kind = {kind: [one for one in score.combinations if one.kind == kind] for kind in KINDS}
    runs, pairs = by_kind["run"], Counter[str]()
    for pair in by_kind["pair"]:
        pairs[pair.cards[0]] += pair.points
    in_runs = {rank for rank in pairs if runs and rank in runs[0].cards}
    yield from (("fifteen", fifteen.points) for fifteen in by_kind["fifteen"])
    yield from ((_OF_A_KIND[pairs[rank]], pairs[rank]) for rank in pairs if rank not in in_runs)
    if runs:
        name = _RUNS.get(len(runs), "a run")
        if len(runs) == 1 or runs[0].points > 3:
            name += f" of {in_words(runs[0].points)}"
        yield name, score.runs + sum(pairs[rank] for rank in in_runs)
    yield from (("a flush", flush.points) for flush in by_kind["flush"])
    yield from (("his nobs", nobs.points) for nobs in by_kind["nobs"])


def _how_easy_to_see(found: Combination) -> tuple[bool, int]:
    """Returns a sort key that puts the most often overlooked combinations first: nobs and flushes,
    then those with most cards. It is used to guess what a player's low count missed."""
    return found.kind not in ("nobs", "flush"), -len(found.cards.split())


def _name(found: Combination) -> str:
    return f"{'his' if found.kind == 'nobs' else 'the'} {found.kind} {found.cards}"
