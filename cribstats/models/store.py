"""The file format of the models, and its one reader and writer.

A file is a text header, then the arrays. Plain arrays are mapped into memory, which is what
keeps a first run instant; the large and regular ones are deflated.
"""

import mmap
import os
from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np

from cribstats.errors import ModelError

FORMAT_VERSION = 1
FOLDER_VARIABLE = "CRIBSTATS_MODELS"

_OWN_FOLDER = Path(__file__).parent
_MAGIC = b"cribstats model"
_HEADER_SIZE = 1024
_CHECKED_FROM = 64  # the first line holds the checksum of everything after it
_MEND = "Reinstall cribstats, or rebuild the models with `cribstats solve`."


def model_folder() -> Path:
    chosen = os.environ.get(FOLDER_VARIABLE)
    return Path(chosen) if chosen else _OWN_FOLDER


def model_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.model"


def save_model(path: Path, arrays: Mapping[str, np.ndarray], deflate: Collection[str] = ()) -> None:
    import zlib

    from cribstats.files import replacing

    index, body = "", bytearray()
    for name, array in arrays.items():
        stored = array.astype(array.dtype.newbyteorder("<"))
        data = zlib.compress(stored.tobytes(), 6) if name in deflate else stored.tobytes()
        shape = "x".join(map(str, array.shape))
        index += f"{name} {stored.dtype.str} {shape} {len(body)} {len(data)} {name in deflate:d}\n"
        body += data + bytes(-len(data) % 64)
    checked = index.encode().ljust(_HEADER_SIZE - _CHECKED_FROM) + body
    first = b"%s %d %d" % (_MAGIC, FORMAT_VERSION, _checksum(memoryview(checked)))
    with replacing(path) as stream:
        stream.write(first.ljust(_CHECKED_FROM - 1) + b"\n" + checked)


def load_model(path: Path) -> dict[str, np.ndarray]:
    """The arrays, read-only. Raises ModelError unless the whole file is sound."""
    try:
        with path.open("rb") as stream:
            data = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        version, checksum = map(int, bytes(data[:_CHECKED_FROM]).removeprefix(_MAGIC).split())
        if version != FORMAT_VERSION:
            raise ModelError(
                f"The model {path} has format {version}, and this release reads format "
                f"{FORMAT_VERSION}. {_MEND}"
            )
        if checksum != _checksum(data[_CHECKED_FROM:]):
            raise ValueError("wrong checksum")
    except FileNotFoundError:
        raise ModelError(f"The model {path} is missing. {_MEND}") from None
    except OSError as error:
        raise ModelError(f"Cannot read the model {path}: {error.strerror}. {_MEND}") from None
    except ValueError:
        raise ModelError(f"The model {path} is damaged. {_MEND}") from None
    index = bytes(data[_CHECKED_FROM:_HEADER_SIZE]).decode().strip().splitlines()
    return dict(_array(data[_HEADER_SIZE:], *line.split()) for line in index)


def _array(
    body: memoryview, name: str, dtype: str, shape: str, start: str, size: str, deflated: str
) -> tuple[str, np.ndarray]:
    data = body[int(start) : int(start) + int(size)]
    sizes = [int(length) for length in shape.split("x")]
    if deflated == "1":
        import zlib

        whole = int(np.prod(sizes)) * np.dtype(dtype).itemsize
        data = memoryview(zlib.decompress(data, bufsize=whole + 1))
    return name, np.frombuffer(data, dtype).reshape(sizes)


def _checksum(data: memoryview) -> int:
    # A sum of words costs a tenth of a CRC, which would show in the start-up time.
    return int(np.frombuffer(data, "<u8").sum()) ^ len(data)
