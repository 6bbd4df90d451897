"""One champion built straight through, beside one whose build is stopped."""

import pytest

from cribstats.models.library import Library
from cribstats.rules import FIVE_CARD
from cribstats.solver.rebuild import rebuild_champion


def whole_and_broken(folder, effort, interrupt):
    whole, broken = (Library(folder / name, fall_back=True) for name in ("whole", "broken"))
    whole.folder.mkdir()
    broken.folder.mkdir()
    rebuild_champion(FIVE_CARD, whole, effort)
    with pytest.raises(KeyboardInterrupt):
        rebuild_champion(FIVE_CARD, broken, effort, interrupt)
    return whole, broken
