"""The screen for practice: sets a hand to count or a choice to make, and grades the answer.

A drill is named as a deal is in an address: by its `cards`, `role` and `score`. One that has a
`discard` is of the next card after those `played`.
"""

import datetime
from random import Random

from cribstats.api.arguments import stakes_for
from cribstats.coaching import counting
from cribstats.coaching.cards import grade_card
from cribstats.coaching.deal_review import throws_of
from cribstats.coaching.drills import CardDrill, Wanted, card_drills, drill_after, throw_drills
from cribstats.errors import InputError, quoted
from cribstats.formats.blocks import Block
from cribstats.formats.decision_log import cells_of
from cribstats.formats.reading.entries import Entry, checked_entry
from cribstats.formats.reading.fields import Said
from cribstats.notation import (
    card_name,
    card_names,
    parse_points,
    parse_throw,
)
from cribstats.render import drills as words
from cribstats.rules import DEFAULT_OPPONENT, STANDARD
from cribstats.scoring.show import score
from cribstats.web.address import question_in
from cribstats.web.records import Record, for_a_phone, records_of
from cribstats.web.review import grades, reviewed
from cribstats.words import counted

_OF_A_TURN = ("cards", "role", "score", "discard", "starter")


def deal(late: bool, pegging: bool = False) -> Record:
    """Deals a random drill for the Practice screen, and returns the URL parameters that name it. It
    is of a card if `pegging`, or else of a throw; if `late`, at a score near the game's end."""
    wanted = Wanted(STANDARD, STANDARD.roles, late=late)
    if not pegging:
        entry = next(throw_drills(Random(), wanted))
        at = entry.position and entry.position.text(entry.role or "pone")
        return {"cards": str(entry.hand), "role": entry.role, "score": at}
    turn = next(card_drills(Random(), wanted))
    row = cells_of(turn.entry)
    return {name: row[name] for name in _OF_A_TURN} | {"played": turn.play.text()}


def todays_hand(date: str) -> Record:
    """Returns the URL parameters of the hand of the day: a drill with a close choice of throw. The
    ISO `date` seeds the deal, so that everybody gets the same hand."""
    try:
        day = datetime.date.fromisoformat(date)
    except ValueError:
        raise InputError(f"Cannot read the date {quoted(date)}. Write it as 2027-01-31.") from None
    entry = next(
        throw_drills(Random(day.toordinal()), Wanted(STANDARD, STANDARD.roles, close=True))
    )
    return {"cards": str(entry.hand), "role": entry.role, "day": f"{day.day} {day:%B %Y}"}


def drill(named: Record) -> Record:
    """Returns what the Practice screen shows for the drill that the URL parameters `named`
    describe: the question, the hand, its `legal` cards, and how many of them to `choose`."""
    entry, turn = _drill_named(named)
    question: list[Block] = [words.throw_question(entry)]
    hand = legal = str(entry.hand).split()
    choose, verb = entry.rules.thrown, "throw"
    if turn:
        question, choose, verb = words.card_question(turn), 1, "lay"
        hand, legal = ([*map(card_name, each)] for each in (turn.moment.held, turn.moment.playable))
    return {
        "question": records_of(question),
        "prompt": f"Choose {counted(choose, 'card')} to {verb}.",
        "action": f"{verb.capitalize()} {'it' if choose == 1 else 'these'}",
        "hand": hand,
        "legal": legal,
        "choose": choose,
    }


def hint(named: Record) -> str:
    entry, turn = _drill_named(named)
    return (words.card_hint(turn.ranked) if turn else words.throw_hint(throws_of(entry)))[0]


def grade(named: Record, choice: str) -> Record:
    """Grades the player's answer to a drill. Returns the verdict, reason and table to show, an
    `entry` for their progress log, and the URL parameters of a fuller analysis (`more`)."""
    entry, turn = _drill_named(named)
    shared = {name: named[name] for name in ("opponent", "by", "variant") if named.get(name)}
    if turn:
        row = turn.row_with(choice)
        verdict, why, table = words.card_verdict(turn.ranked, grade_card(turn.ranked, choice))
        position = turn.ranked.position
        more = {"hand": card_names(turn.play.own.keep), "discard": row["discard"]}
        more |= {"seen": row["starter"], "played": named.get("played", ""), "role": row["role"]}
        more["score"] = "{}-{}".format(*position) if position else ""
    else:
        row = cells_of(entry._replace(throw=parse_throw(choice, entry.hand, entry.rules)))
        verdict, why, table = words.throw_verdict(throws_of(entry), reviewed(row).throw)
        table = for_a_phone(table)
        more = {name: row[name] for name in ("cards", "role", "score")} | {"compare": choice}
    return {
        "verdict": verdict,
        "why": why,
        "table": records_of([table])[0],
        "entry": {"row": row, "grades": grades(row)},
        "more": {name: value for name, value in (more | shared).items() if value},
        "to_share": "day" in named and words.to_share(named["day"], reviewed(row).throw),
    }


def to_count(slips: dict[str, int]) -> Record:
    """Deals a hand or crib for counting practice, and returns its cards, question and hint. It
    favours the kinds of score, such as "run", that `slips` says the player has miscounted."""
    dealt = counting.hand_to_count(Random(), STANDARD, slips)
    cards = {"hand": dealt.hand.split(), "starter": dealt.starter, "crib": dealt.crib}
    question = f"Count this {'crib' if dealt.crib else 'hand'}."
    return cards | {"question": question, "hint": words.count_hint(dealt)}


def count(dealt: Record, claimed: str, slips: dict[str, int]) -> Record:
    """Checks the player's `claimed` total for a hand from `to_count`. Returns the verdict, the
    worked count, and `slips`, the updated tally of their counting mistakes by kind."""
    counted_up = score(dealt["hand"], dealt["starter"], crib=dealt["crib"])
    verdict = counting.judge_count(counted_up, parse_points(claimed))
    return {
        "verdict": verdict.sentence,
        "blocks": records_of(counting.count_blocks(counted_up, verdict)),
        "slips": counting.slips_after(slips, counted_up, verdict),
    }


def _drill_named(named: Record) -> tuple[Entry, CardDrill | None]:
    """Reads a drill from the names in a link, checking it, since anybody may have written it.

    Returns the deal, and the turn at which to lay a card, which is None in a drill of the throw.
    """
    address = [[name, value] for name, value in named.items() if value]
    asked = question_in(address, cards="", discard=None, starter=None, played="")
    fields = {name: [Said(value)] for name, value in asked.items() if value}
    entry = checked_entry(0, fields, STANDARD, None, choices=bool(asked["discard"]))
    if entry.role is None:
        raise InputError("This link does not say whose crib it is.")
    opponent, by = asked["opponent"].lower() or DEFAULT_OPPONENT, stakes_for(asked["by"])
    entry = entry._replace(source="train", opponent=opponent, by=by)
    return entry, drill_after(entry, asked["played"]) if entry.throw else None
