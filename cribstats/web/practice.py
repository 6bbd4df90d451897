"""The screen for practice: deals hands, grades throws, and sums up the page's record."""

from random import Random

from cribstats.api.discard import advice_of, analyse
from cribstats.cards import Hand
from cribstats.notation import parse_deal, parse_throw
from cribstats.position import parse_position
from cribstats.rules import DEFAULT_OPPONENT, STANDARD
from cribstats.web.records import Record, records_of

# The coaching is imported where it is used, so that the first throw is answered sooner.


def deal(late: bool) -> Record:
    """A fresh hand, with a score near the end of a game if it is to be `late`."""
    from cribstats.coaching.drills import late_position
    from cribstats.formats.reading.entries import Entry
    from cribstats.render.text.drills import throw_question

    random = Random()
    hand = Hand(tuple(sorted(random.sample(range(52), STANDARD.dealt))))
    role, position = (
        random.choice(STANDARD.roles),
        late_position(random, STANDARD) if late else None,
    )
    return {
        "question": throw_question(Entry(0, STANDARD, hand, role, position)),
        "cards": str(hand),
        "role": role,
        "score": position and position.text(role),
    }


def grade(dealt: Record, throw: str) -> Record:
    """The verdict on a throw from what `deal` gave, and the `entry` for the record."""
    from cribstats.coaching.grades import grade_throw
    from cribstats.formats.decision_log import cells_of
    from cribstats.formats.reading.entries import Entry
    from cribstats.render.text.drills import throw_verdict
    from cribstats.render.throw_words import throw_cost

    hand, role, score = parse_deal(dealt["cards"], STANDARD), dealt["role"], dealt["score"]
    position = parse_position(score, role, STANDARD)[0] if score else None
    (ranked,) = advice_of(analyse(hand.cards, role, score=score)).roles
    entry = Entry(0, STANDARD, hand, role, position, parse_throw(throw, hand, STANDARD))
    assert entry.throw
    graded = grade_throw(ranked, entry.throw)
    verdict, table = throw_verdict(ranked, graded)
    # What a phone has room for: the rank, the throw and the keep, then its worth and its loss.
    header, *rows = [[*cells[:3], *cells[-2:]] for cells in (table.header, *table.rows)]
    table = table._replace(header=list(map(str, header)), rows=rows)
    row = cells_of(entry._replace(source="train", opponent=DEFAULT_OPPONENT, by=ranked.by))
    _, lost, for_skunks = throw_cost(graded)
    cost = {"measure": graded.measure, "loss": lost, "for_skunks": for_skunks}
    cost["mistake"] = bool(graded.kind)
    return {"verdict": verdict, "table": records_of([table])[0], "entry": {"row": row} | cost}


def record(entries: list[Record]) -> Record:
    """A sentence on all that `grade` has given, and the log of it."""
    from cribstats.formats.decision_log import log_text
    from cribstats.render.figures import PrintedCost
    from cribstats.render.text.drills import drill_summary

    costs = [PrintedCost(one["measure"], one["loss"], one.get("for_skunks", 0)) for one in entries]
    summary = drill_summary("throw", costs, sum(entry["mistake"] for entry in entries))
    return {"summary": summary, "log": log_text(entry["row"] for entry in entries)}
