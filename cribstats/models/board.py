"""The chances before a deal at every score, with two experts who play for points."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cribstats.models.store import load_model, model_folder, model_path, save_model
from cribstats.rules import Rules


class Board(NamedTuple):
    # [pone's score, dealer's score; the dealer wins, the dealer skunks, pone skunks]
    chances: np.ndarray
    gains: np.ndarray  # [pone's points, dealer's points]: the chance of each in one deal
    cribs: np.ndarray  # [starter's rank, points]: for when my throw is not known


def board_for(rules: Rules) -> Board:
    return _load_board(rules, model_folder())


@cache
def _load_board(rules: Rules, folder: Path) -> Board:
    return Board(**load_model(model_path(folder, f"{rules.name}-board")))


def save_board(board: Board, rules: Rules, folder: Path) -> None:
    save_model(model_path(folder, f"{rules.name}-board"), board._asdict())
