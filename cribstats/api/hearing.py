"""What the reader has to say, as a program gets it: in warnings, and in a DataFrame's `attrs`."""

import warnings
from typing import TYPE_CHECKING

from cribstats.formats.reading.hand_file import Fault, Listener

if TYPE_CHECKING:
    import pandas as pd


class Heard:
    def __init__(self) -> None:
        self._faults: list[Fault] = []
        self._doubts: list[str] = []
        self._account: list[str] = []
        self.listener = Listener(self._faults.append, self._doubts.append, self._account.append)

    def warn(self, stacklevel: int) -> None:
        faults = self._faults
        left_out = [f"{len(faults)} bad row(s) left out. {faults[0]}"] if faults else []
        for note in [*left_out, *self._doubts]:
            warnings.warn(note, stacklevel=stacklevel)

    def added_to(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        frame.attrs["faults"] = [(fault.line, fault.cause) for fault in self._faults]
        frame.attrs["read"] = self._account
        return frame
