"""The sheet to take to the club, as titled sections of blocks."""

from cribstats.analysis.odds import LAST_HOLES
from cribstats.cards import RANKS
from cribstats.coaching.sheet import WIDEST_LEAD, SheetFacts
from cribstats.formats.blocks import Block, Table
from cribstats.rules import Role
from cribstats.words import listed, percent

RULE_WORDS = {
    "most_points": "Keep the most points",
    "points_and_crib": "Count the points kept, {crib}",
    "keep_a_run": "Keep a run of three if you can",
    "give_up_little": "Give up at most 2 points in hand",
    "no_five": "Never throw a five",
    "no_points": "Never throw a pair or a fifteen",
}
STANCE_WORDS = {"offence": "play on", "defence": "play off"}
_CRIBS = {"dealer": "Your crib", "pone": "Their crib"}
_KEEPS_ACROSS = 3


def sheet_title(facts: SheetFacts) -> str:
    title = "Cribbage at a glance"
    return title if facts.variant == "standard" else f"{title}: the {facts.variant} game"


def rule_words(rule: str, role: Role) -> str:
    return RULE_WORDS[rule].format(crib="plus the crib" if role == "dealer" else "less the crib")


def sheet_sections(facts: SheetFacts) -> dict[str, list[Block]]:
    cribs: dict[str, list[Block]] = {
        f"{_CRIBS[role]}: average points for each throw": [_crib_table(facts, role)]
        for role in facts.cribs
    }
    return cribs | {
        "Rules of thumb for the throw": [_rules(facts)],
        "Playing the board": [*_board_rule(facts), _par(facts)],
        "Leads": [_leads(facts)],
        "Best leads from the commonest keeps": [_common_leads(facts)],
    }


def _crib_table(facts: SheetFacts, role: Role) -> Table:
    rows = [
        [rank, *(f"{crib:.1f}" for crib in cribs)]
        for rank, cribs in zip(RANKS, facts.cribs[role], strict=True)
    ]
    return Table(["", *RANKS], rows)


def _rules(facts: SheetFacts) -> Table:
    rows = [
        [role, rule_words(rule, role), percent(applies, 0), percent(right, 0), f"{cost:.2f}"]
        for rule, role, applies, right, cost in facts.rules
    ]
    key = (
        "A rule applies to a hand if it rules some throw out, and is right if it then leads to "
        "the best. Cost is in points a deal, suits aside. The first two of each seat are all that "
        "you go by; with the others you choose well among what is left."
    )
    return Table(["as", "rule", "applies", "right", "cost"], rows, (0, 1), key)


def _board_rule(facts: SheetFacts) -> list[Block]:
    """Returns the reference sheet's advice on playing the board: an instruction, and a table of
    whether dealer and pone should play on or play off, by the sum of the two scores."""
    words: dict[str, dict[Role, str]] = {}
    for role, stance, first, last, _ in facts.board_rule:
        words.setdefault(f"{first} to {last}", {})[role] = STANCE_WORDS[stance]
    rows = [[totals, seats["dealer"], seats["pone"]] for totals, seats in words.items()]
    key = (
        "To play on, take points even if they can score back. To play off, give up a little to "
        "hold them back. At other totals it is close, or it depends on the lead. The rule holds "
        f"while the lead is {WIDEST_LEAD} or less and each of you needs more than {LAST_HOLES}."
    )
    return [
        "Before the deal, add the two scores together.",
        Table(["total", "as dealer", "as pone"], rows, (0, 1, 2), key),
    ]


def _par(facts: SheetFacts) -> str:
    holes = [
        f"As {role}: {listed([str(hole) for hole in holes])}."
        for role, holes in facts.par_holes.items()
    ]
    meaning = "From a par hole, average cards take you out just in time to count first."
    return " ".join([meaning, *holes])


def _leads(facts: SheetFacts) -> Table:
    rows = [
        ["best, %", *(f"{100 * lead.best:.0f}" for lead in facts.leads)],
        ["cost", *(f"{lead.cost:.2f}".removeprefix("0") for lead in facts.leads)],
    ]
    key = "When you hold that card: how often it is the best lead, and what it costs on average."
    return Table(["lead", *(lead.lead for lead in facts.leads)], rows, footnote=key)


def _common_leads(facts: SheetFacts) -> Table:
    cells = [f"{lead} from {keep}" for keep, lead in facts.common_leads.items()]
    down = len(cells) // _KEEPS_ACROSS
    rows = [cells[row::down] for row in range(down)]
    return Table(["lead"] * _KEEPS_ACROSS, rows, left=range(_KEEPS_ACROSS))
