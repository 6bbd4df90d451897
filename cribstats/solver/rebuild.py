"""Rebuilds every model of one variant. All of it is seeded, so a rebuild repeats itself."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cribstats.analysis.reference_tables import BOOKS, search_book
from cribstats.analysis.winning.board import match_up_boards
from cribstats.models.library import BOOKED, MATCHED, Library
from cribstats.models.opponents import Opponent, Throws, pegging_units
from cribstats.rules import THROWS_FOR, Role, Rules
from cribstats.scoring.combinatorics import set_count
from cribstats.solver.board import sample_race, solve_board
from cribstats.solver.cfr import Solved
from cribstats.solver.champion.training import Course, Training, ranges_of
from cribstats.solver.keeps import keep_races, keep_values
from cribstats.solver.play_states import build_machine
from cribstats.solver.throws import best_throws, improve, with_throws
from cribstats.solver.whole_deal import Schedule, solve_deal
from cribstats.system.progress import Progress, quietly

SEED = 121
_TABLE_ROUNDS = 2  # of sampling pegging and answering it, for an expert among three or four


class Effort(NamedTuple):
    """How much work goes into each model. The defaults are those of `cribstats solve`."""

    throw_rounds: int = 16
    deal: Schedule = Schedule()
    tables: int = 8_000  # of rivals that each keep meets, with three or four players
    board_deals: int = 4_000_000
    match_up_hands: int = 8000
    champion: Course = Course()


# The stages of a variant's rebuild, in order, each with a model that it writes. Games of three or
# four have only the first.
_STAGES = {
    "opponents": "pegging",
    "match-ups": "expert-races",
    "opening-book": "expert-openings",
    "champion": "champion",
}


class Part(NamedTuple):
    """A piece of a full rebuild: one stage of one variant."""

    rules: Rules
    stage: str

    def checkpoint(self, folder: Path) -> Path:
        """Returns the path where this stage of a rebuild saves its work, so that it can resume."""
        return folder / f"{self.rules.name}-{self.stage}.checkpoint"

    def done_mark(self, folder: Path) -> Path:
        """Returns the path of the empty file that tells a resumed rebuild to skip this stage."""
        return folder / f"{self.rules.name}-{self.stage}-done.checkpoint"

    def is_done(self, folder: Path) -> bool:
        """Returns whether an interrupted rebuild finished this part, and its model is there."""
        model = folder / f"{self.rules.name}-{_STAGES[self.stage]}.model"
        return self.done_mark(folder).exists() and model.exists()


def rebuild_in_parts(
    variants: Sequence[Rules], folder: Path, champions_only: bool, build: Callable[[Part], None]
) -> None:
    """Rebuilds the saved models by calling `build` for each stage of each variant.

    It skips the stages that an interrupted run finished. The champions come last, since they take
    longest.
    """
    parts = [
        Part(rules, stage)
        for rules in variants
        for stage in (_STAGES if rules.players == 2 else ["opponents"])
        if stage == "champion" or not champions_only
    ]
    for part in sorted(parts, key=lambda part: part.stage == "champion"):
        if not part.is_done(folder):
            build(part)
            part.done_mark(folder).touch()
    for part in parts:
        part.done_mark(folder).unlink()


def rebuild(
    rules: Rules, folder: Path, effort: Effort, progress: Progress = quietly
) -> Solved | None:
    """Solves and saves how the built-in opponents throw in one variant and, for two players, the
    pegging policy and the experts' chances of winning at every score.

    It returns how well the pegging converged, or None for more players. The other `rebuild_`
    functions start from these models.
    """
    later = effort.deal.steps + 1 if rules.players == 2 else 3 + _TABLE_ROUNDS
    advance = _counting(progress, effort.throw_rounds + later)
    advance(0)
    random, casual, book = (Opponent(name, rules) for name in ("random", "casual", "book"))
    throws = {role: best_throws(random, role, THROWS_FOR["casual"]) for role in rules.roles}
    casual = with_throws(casual, throws)
    throws = _fictitious_play(book, throws, effort.throw_rounds, advance)
    book = with_throws(book, throws)

    library = Library(folder)
    if rules.players > 2:
        library.save_opponents(
            _larger_table_opponents([random, casual, book], throws, effort, advance)
        )
        return None
    checkpoint = Part(rules, "opponents").checkpoint(folder)
    expert, policy, solved = solve_deal(
        book, throws, build_machine(rules), effort.deal, checkpoint, advance
    )
    library.save_opponents([random, casual, book, expert])
    library.save_play_policy(policy, rules)
    library.save_board(solve_board(expert, policy, effort.board_deals, SEED), rules)
    checkpoint.unlink(missing_ok=True)
    advance(1)
    return solved


def rebuild_match_ups(
    rules: Rules, library: Library, effort: Effort, progress: Progress = quietly
) -> None:
    """Computes and saves how each keep pegs against each built-in two-player opponent, and the
    chances of winning at every score against those weaker than an expert."""
    advance = _counting(progress, (1 + len(MATCHED)) * 2 * set_count(rules.kept))
    for name in ("expert", *MATCHED):
        library.save_races(keep_races(library.unmatched(name, rules), advance), name, rules)
    for name in MATCHED:
        boards = match_up_boards(library.opponent(name, rules), effort.match_up_hands)
        library.save_boards(boards, name, rules)


def rebuild_opening_book(rules: Rules, library: Library, progress: Progress = quietly) -> None:
    """Computes and saves the value of every lead and first reply against the stranger and the
    expert, so that they can be looked up with no search."""
    advance = _counting(progress, len(BOOKED) * len(BOOKS) * set_count(rules.kept))
    for against in BOOKED:
        opponent = library.opponent(against, rules, scored=False)
        book = {name: search_book(opponent, name, lambda *_: advance(1)) for name in BOOKS}
        library.save_opening_book(book, against, rules)


def rebuild_champion(
    rules: Rules, library: Library, effort: Effort, progress: Progress = quietly
) -> list[Solved]:
    """Trains and saves the champion, the player who plays to the score, starting from the library's
    expert. It returns how well each last deal solved in this run converged."""
    course = effort.champion.for_game(rules)
    checkpoint = Part(rules, "champion").checkpoint(library.folder)
    expert = library.opponent("expert", rules)
    race, _ = sample_race(expert, expert.play_policy, effort.board_deals, SEED)
    training = Training(expert, race, course, SEED, _counting(progress, course.steps))
    champion = training.run(checkpoint)
    library.save_champion(champion, ranges_of(champion, expert, SEED), rules)
    checkpoint.unlink(missing_ok=True)
    return training.solves


def _counting(progress: Progress, total: int) -> Callable[[int], None]:
    """Returns a function that adds up the steps it is told of, and reports them to `progress`."""
    done = 0

    def advance(steps: int) -> None:
        nonlocal done
        done += steps
        progress(done, total)

    return advance


def _fictitious_play(
    opponent: Opponent, throws: dict[Role, Throws], rounds: int, advance: Callable[[int], None]
) -> dict[Role, Throws]:
    """Returns each role's discard strategy, brought towards equilibrium by fictitious play.

    It starts from `throws`. In each of the `rounds`, every role moves toward its best response.
    """
    for done in range(rounds):
        throws = improve(opponent, throws, done)
        advance(1)
    return throws


def _larger_table_opponents(
    plain: list[Opponent],
    throws: dict[Role, Throws],
    effort: Effort,
    advance: Callable[[int], None],
) -> list[Opponent]:
    """Returns the built-in opponents for three or four players, each with sampled values for what a
    keep pegs against it. They are the `plain` ones, and an expert refined from the last of them."""

    def sampled(opponent: Opponent) -> Opponent:
        values = pegging_units(keep_values(opponent, effort.tables, SEED))
        advance(1)
        return replace(opponent, pegging=values)

    opponents = [sampled(opponent) for opponent in plain]
    expert = Opponent("expert", plain[0].rules, {}, opponents[-1].pegging)
    for _ in range(_TABLE_ROUNDS):
        throws = _fictitious_play(expert, throws, effort.throw_rounds // 2, lambda _: None)
        expert = sampled(with_throws(expert, throws))
    return [*opponents, expert]
