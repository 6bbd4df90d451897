"""Finds the models, loads each of them once, and checks that it belongs to its game."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from cribstats.errors import InputError, ModelError, ModelNote, one_of, quoted
from cribstats.models.board import WIN, Board
from cribstats.models.champion import CHAMPION_ARRAYS, Champion, Ranges
from cribstats.models.memory import kept_with_model
from cribstats.models.network import NETWORK_INPUTS
from cribstats.models.opponents import (
    STRANGER,
    MatchUp,
    Mixture,
    Opponent,
    ThrowPolicy,
    matched_with,
)
from cribstats.models.play import PlayMachine, PlayPolicy
from cribstats.models.races import KeepRaces
from cribstats.models.store import MEND, load_model, save_model
from cribstats.rules import OPPONENTS, THROWS_FOR, TWO_SEATS, Role, Rules, plain_name, throws_as
from cribstats.scoring.combinatorics import set_count

FOLDER_VARIABLE = "CRIBSTATS_MODELS"
SHIPPED = Path(__file__).parent
BOOKED = ("stranger", "expert")  # the opponents whose opening books are solved and stored
MATCHED = ("random", "casual", "book")  # those who have boards of their own, as weaker than you
_BOARD_PARTS = ("wins", "gains", "cribs")


def current_library() -> "Library":
    """Returns the library that loads the solved models: from the folder that the environment
    variable CRIBSTATS_MODELS names, or else from those that ship with the package."""
    chosen = os.environ.get(FOLDER_VARIABLE)
    return _library_of(os.path.abspath(chosen) if chosen else None)  # noqa: PTH100


@lru_cache(maxsize=4)
def _library_of(folder: str | None) -> "Library":
    return Library(Path(folder or SHIPPED), fall_back=folder is not None, mapped=True)


class Library:
    """The models of one folder. With `fall_back`, a shipped one serves for any that it lacks.

    Everything that is worked out from a model is kept with that model, and the models are kept
    here. So a new library shares nothing with an old one.

    Files that are `mapped` load sooner, but Windows will not replace them. So only the library
    that answers questions maps its files, and the solver's never do.
    """

    def __init__(self, folder: Path, fall_back: bool = False, mapped: bool = False) -> None:
        self.folder, self._fall_back, self._mapped = folder, fall_back, mapped
        self.borrowed: set[str] = set()  # the shipped files that have stood in

    def opponent(self, name: str, rules: Rules, scored: bool = True) -> Opponent:
        """Returns the model of the built-in opponent of this name, or raises InputError. If the
        score is not known (`scored` is false), a champion or a stranger throws as an expert
        does."""
        if plain_name(name) not in OPPONENTS:
            choices = one_of([*OPPONENTS, "module:Class"])
            raise InputError(f"Unknown opponent {quoted(name)}: choose {choices}.")
        if plain_name(name) == "stranger" and rules.players == 2:
            return self._stranger(rules, scored)
        return self._opponent(throws_as(name, scored and rules.players == 2), rules)

    def unmatched(self, name: str, rules: Rules) -> Opponent:
        """Returns a built-in opponent with only its throws and its style of pegging. The solver
        uses it to compute the tables that it lacks: how keeps peg against it, and the chances of
        winning."""
        throws = {} if name == "random" else self._throws(name, rules)
        habit, mixture = OPPONENTS[name], Mixture.of_one(name)
        return Opponent(name, rules, throws, habit=habit, source=self, mixture=mixture)

    @kept_with_model()
    def play_policy(self, rules: Rules) -> PlayPolicy:
        arrays = self._load(rules, "play", [*PlayMachine._fields, "skips", "thresholds"])
        machine = PlayMachine(*(arrays[part] for part in PlayMachine._fields))
        self._require(machine.left[0, 0] == rules.kept, rules, "play")
        return PlayPolicy(machine, arrays["skips"], arrays["thresholds"])

    @kept_with_model()
    def board(self, rules: Rules) -> Board:
        board = Board(**self._load(rules, "board", Board._fields))
        self._require(len(board.chances) == rules.target, rules, "board")
        return board

    @kept_with_model()
    def champion(self, rules: Rules) -> Champion:
        """Loads the champion's networks and tables. If the file's networks take another release's
        inputs, the shipped champion stands in, or with no `fall_back` it raises ModelError."""
        path = self._found_path(rules, "champion")
        arrays = load_model(path, self._mapped)
        if not _takes_our_inputs(arrays):
            if not self._fall_back:
                raise ModelError(f"The champion in {path} is from another release. {MEND}")
            self.note_borrowed(path.name, "has another release's")
            arrays = load_model(SHIPPED / path.name, self._mapped)
        self._require(arrays.keys() == {*CHAMPION_ARRAYS, *NETWORK_INPUTS}, rules, "champion")
        return Champion.from_arrays(arrays)

    @kept_with_model()
    def ranges(self, rules: Rules) -> Ranges:
        return Ranges(**self._load(rules, "champion-ranges", Ranges._fields))

    @kept_with_model()
    def races(self, name: str, rules: Rules) -> KeepRaces:
        return KeepRaces(**self._load(rules, f"{name}-races", KeepRaces._fields))

    def opening_book(self, opponent: Opponent) -> dict[str, np.ndarray] | None:
        """Returns the precomputed values of every lead and first reply against this opponent. It is
        None for any but this library's own stranger or expert, in a game with no score."""
        for name in BOOKED:
            if opponent is self.opponent(name, opponent.rules, scored=False):
                return self._opening_book(name, opponent.rules)
        return None

    def note_borrowed(self, name: str, why: str = "has no") -> None:
        """Warns, once for each file, that the shipped model `name` is standing in because the
        user's folder has no usable one. `why` is the verb of that warning."""
        if name not in self.borrowed:
            self.borrowed.add(name)
            note = f"{self.folder} {why} {name}, so the one that came with cribstats is used."
            warnings.warn(note, ModelNote, stacklevel=2)

    def save_opponents(self, opponents: Sequence[Opponent]) -> None:
        """Saves how each of one variant's opponents throws, and what each keep pegs against them.
        With two players, only the pegging of the last is saved, which must be the expert."""
        rules = opponents[0].rules
        for opponent in opponents:
            arrays = {
                f"{role}.{part}": array
                for role, policy in opponent.throws.items()
                for part, array in policy._asdict().items()
            }
            if arrays:
                # The expert is the default, so its file is left plain, to load at once.
                deflate = () if opponent.name == "expert" else arrays
                save_model(self._own_path(rules, opponent.name), arrays, deflate)
        pegging = {_pegging_name(each.name, rules): each.pegging for each in opponents}
        save_model(self._own_path(rules, "pegging"), pegging)

    def save_play_policy(self, policy: PlayPolicy, rules: Rules) -> None:
        arrays = policy.machine._asdict() | {"skips": policy.skips, "thresholds": policy.thresholds}
        save_model(self._own_path(rules, "play"), arrays, deflate=arrays)

    def save_board(self, board: Board, rules: Rules) -> None:
        save_model(self._own_path(rules, "board"), board._asdict())

    def save_races(self, races: KeepRaces, name: str, rules: Rules) -> None:
        save_model(self._own_path(rules, f"{name}-races"), races._asdict(), deflate=races._fields)

    def save_boards(self, boards: Mapping[Role, Board], name: str, rules: Rules) -> None:
        """Saves the chances of winning at every score against one opponent. Skunks are left out,
        since they follow from wins."""
        by_seat = [boards[role] for role in TWO_SEATS]
        parts = zip(*((b.chances[..., WIN], b.gains, b.cribs) for b in by_seat), strict=True)
        arrays = dict(zip(_BOARD_PARTS, (np.array(p, np.float32) for p in parts), strict=True))
        save_model(self._own_path(rules, f"{name}-boards"), arrays, deflate=arrays)

    def save_opening_book(self, book: dict[str, np.ndarray], against: str, rules: Rules) -> None:
        arrays = {name: values.astype(np.float32) for name, values in book.items()}
        save_model(self._own_path(rules, f"{against}-openings"), arrays, deflate=arrays)

    def save_champion(self, champion: Champion, ranges: Ranges, rules: Rules) -> None:
        save_model(self._own_path(rules, "champion-ranges"), ranges._asdict())
        records = {name: inputs.record() for name, inputs in NETWORK_INPUTS.items()}
        save_model(self._own_path(rules, "champion"), champion.to_arrays() | records)

    @kept_with_model()
    def _opponent(self, name: str, rules: Rules) -> Opponent:
        if name == "champion":
            habit, mixture = OPPONENTS[name], Mixture.of_one(name)
            expert = self._opponent("expert", rules)
            return replace(expert, name=name, habit=habit, plays_to_score=True, mixture=mixture)
        opponent = self.unmatched(name, rules)
        if name in MATCHED and rules.players == 2:
            boards = partial(self._boards, name, rules)
            return matched_with(opponent, MatchUp(self.races(name, rules), boards))
        return replace(opponent, pegging=self._pegging(rules)[_pegging_name(name, rules)])

    @kept_with_model()
    def _stranger(self, rules: Rules, scored: bool) -> Opponent:
        return replace(self._opponent(throws_as("stranger", scored), rules), mixture=STRANGER)

    @kept_with_model()
    def _boards(self, name: str, rules: Rules) -> dict[Role, Board]:
        arrays = self._load(rules, f"{name}-boards", _BOARD_PARTS)
        wins, gains, cribs = (arrays[part].astype(float) for part in _BOARD_PARTS)
        return {
            role: Board.of_wins(wins[seat], gains[seat], cribs[seat], rules)
            for seat, role in enumerate(TWO_SEATS)
        }

    @kept_with_model()
    def _opening_book(self, against: str, rules: Rules) -> dict[str, np.ndarray]:
        return self._load(rules, f"{against}-openings", ["leads", "replies"])

    def _throws(self, name: str, rules: Rules) -> dict[Role, ThrowPolicy]:
        parts = {role: [f"{role}.{part}" for part in ThrowPolicy._fields] for role in rules.roles}
        arrays = self._load(rules, name, [part for names in parts.values() for part in names])
        throws = {role: ThrowPolicy(*map(arrays.__getitem__, parts[role])) for role in parts}
        dealer = throws["dealer"]
        fits = len(dealer.flush_rate) == set_count(rules.kept)
        fits &= set_count(rules.dealt - 1) <= int(dealer.deal[-1]) < set_count(rules.dealt)
        self._require(fits, rules, name)
        return throws

    @kept_with_model()
    def _pegging(self, rules: Rules) -> dict[str, np.ndarray]:
        names = [_pegging_name(name, rules) for name in ("random", *THROWS_FOR)]
        arrays = self._load(rules, "pegging", names)
        keeps = set_count(rules.kept)
        shape = keeps if rules.players == 2 else len(rules.roles), keeps
        self._require(all(array.shape == shape for array in arrays.values()), rules, "pegging")
        return arrays

    def _load(self, rules: Rules, kind: str, names: Sequence[str]) -> dict[str, np.ndarray]:
        arrays = load_model(self._found_path(rules, kind), self._mapped)
        self._require(arrays.keys() == set(names), rules, kind)
        return arrays

    def _require(self, fits: bool, rules: Rules, kind: str) -> None:
        """Raises ModelError, saying that the file holds another model, unless its arrays passed the
        caller's check (`fits`). This catches a misnamed file whose format does not record its
        name."""
        if not fits:
            path = self._found_path(rules, kind)
            raise ModelError(f"The file {path} holds another model, not {path.stem}. {MEND}")

    def _found_path(self, rules: Rules, kind: str) -> Path:
        path = self._own_path(rules, kind)
        if not self._fall_back or os.path.lexists(path):
            return path
        if not self.folder.is_dir():
            raise ModelError(
                f"{FOLDER_VARIABLE} names {self.folder}, which is not a folder. Correct it, or "
                "unset it to use the models that came with cribstats."
            )
        self.note_borrowed(path.name)
        return SHIPPED / path.name

    def _own_path(self, rules: Rules, kind: str) -> Path:
        return self.folder / f"{rules.name}-{kind}.model"


def _takes_our_inputs(champion: Mapping[str, np.ndarray]) -> bool:
    records = ((champion.get(name, ()), each.record()) for name, each in NETWORK_INPUTS.items())
    return all(np.array_equal(stored, ours) for stored, ours in records)


def _pegging_name(opponent: str, rules: Rules) -> str:
    """The name of an opponent's array in the pegging file. With two players that file has only the
    expert's table, and the others' are stored with their races."""
    return "pairs" if rules.players == 2 else opponent
