"""What the reader has to say, as a program gets it: in warnings, and in a DataFrame's `attrs`."""

import warnings
from typing import TYPE_CHECKING

from cribstats.formats.reading.fields import text_of
from cribstats.formats.reading.hand_file import Fault, Listener
from cribstats.formats.reading.tables import is_frame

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


def with_own_types(result: "pd.DataFrame", source: object) -> "pd.DataFrame":
    """Columns that have passed through from a DataFrame get their numbers and dates back."""
    if not is_frame(source) or "line" not in result:
        return result
    for name, cells in source.reset_index(
        drop=not any(source.index.names), allow_duplicates=True
    ).items():
        own = cells.iloc[result["line"].to_numpy() - 2].reset_index(drop=True)
        texts = own.astype(object).where(own.notna(), None).map(text_of).tolist()
        for passed in (f"input_{name}", str(name)):
            if own.dtype != object and passed in result and result[passed].tolist() == texts:
                result[passed] = own
                break
    return result
