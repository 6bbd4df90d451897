"""The screen for practice: sets a throw or a card to choose, and grades the answer.

A drill is named as a deal is in an address: by its `cards`, `role` and `score`. One that has a
`discard` is of the next card after those `played`.
"""

import datetime
from random import Random

from cribstats.api.arguments import stakes_for
from cribstats.cards import Hand
from cribstats.coaching.card_drills import CardDrill, drill_after
from cribstats.coaching.card_grades import grade_card
from cribstats.coaching.deal_review import throws_of
from cribstats.coaching.drills import Wanted, late_position, throw_drills
from cribstats.errors import InputError, quoted
from cribstats.formats.decision_log import cells_of
from cribstats.formats.reading.entries import Entry, checked_entry
from cribstats.formats.reading.fields import Said
from cribstats.game.opponents import opponent_from
from cribstats.notation import card_name, parse_throw
from cribstats.render.blocks import Block
from cribstats.render.text import drills as words
from cribstats.rules import DEFAULT_OPPONENT, STANDARD
from cribstats.web.address import question_in
from cribstats.web.records import Record, records_of
from cribstats.web.review import grades, reviewed
from cribstats.words import counted


def deal(late: bool) -> Record:
    """A fresh hand, with a score near the end of a game if it is to be `late`."""
    random = Random()
    hand = Hand(tuple(sorted(random.sample(range(52), STANDARD.dealt))))
    role = random.choice(STANDARD.roles)
    score = late_position(random, STANDARD).text(role) if late else None
    return {"cards": str(hand), "role": role, "score": score}


def todays_hand(date: str) -> Record:
    """A close decision, which follows from the date alone."""
    try:
        day = datetime.date.fromisoformat(date)
    except ValueError:
        raise InputError(f"Cannot read the date {quoted(date)}. Write it as 2027-01-31.") from None
    wanted = Wanted(STANDARD.roles, lambda: None, close=True, instructive=False)
    hands = throw_drills(Random(day.toordinal()), opponent_from("expert", STANDARD), wanted)
    entry = next(hands)
    return {"cards": str(entry.hand), "role": entry.role, "day": f"{day.day} {day:%B %Y}"}


def drill(named: Record) -> Record:
    """The question, the cards to show, and how many of the `legal` ones to choose."""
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


def grade(named: Record, choice: str) -> Record:
    """The verdict on a choice, the `entry` for the record, and an address with `more` on it."""
    entry, turn = _drill_named(named)
    shared = {name: named[name] for name in ("opponent", "by", "variant") if named.get(name)}
    if turn:
        row = turn.row_with(choice)
        verdict, table = words.card_verdict(grade_card(turn.ranked, choice))
        position = turn.ranked.position
        more = {"hand": " ".join(map(card_name, turn.own.keep)), "discard": row["discard"]}
        more |= {"seen": row["starter"], "played": named.get("played", ""), "role": row["role"]}
        more["score"] = "{}-{}".format(*position) if position else ""
    else:
        row = cells_of(entry._replace(throw=parse_throw(choice, entry.hand, entry.rules)))
        verdict, table = words.throw_verdict(throws_of(entry), reviewed(row).throw)
        table = words.for_a_phone(table)
        more = {name: row[name] for name in ("cards", "role", "score")} | {"compare": choice}
    return {
        "verdict": verdict,
        "table": records_of([table])[0],
        "entry": {"row": row, "grades": grades(row)},
        "more": {name: value for name, value in (more | shared).items() if value},
        "to_share": "day" in named and words.to_share(named["day"], reviewed(row).throw),
    }


def _drill_named(named: Record) -> tuple[Entry, CardDrill | None]:
    """Anybody may have written the link that names it."""
    address = [[name, value] for name, value in named.items() if value]
    asked = question_in(address, cards="", discard=None, starter=None, played="")
    fields = {name: [Said(value)] for name, value in asked.items() if value}
    entry = checked_entry(0, fields, STANDARD, None, choices=bool(asked["discard"]))
    if entry.role is None:
        raise InputError("This link does not say whose crib it is.")
    opponent, by = asked["opponent"].lower() or DEFAULT_OPPONENT, stakes_for(asked["by"])
    entry = entry._replace(source="train", opponent=opponent, by=by)
    return entry, drill_after(entry, asked["played"]) if entry.throw else None
