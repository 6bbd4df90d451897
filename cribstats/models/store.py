"""The file format of the models, with its reader and writer.

A file is a text header, then the arrays. Plain arrays are mapped into memory, which is what
keeps a first run instant; the large and regular ones are deflated. `docs/architecture.md`
describes each format.
"""

import mmap
import zlib
from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np

from cribstats.errors import MissingModel, ModelError
from cribstats.models.inflating import inflated

FORMAT_VERSION = 3
MEND = "Reinstall cribstats, or rebuild the models with `cribstats solve`."

_MAGIC = b"cribstats model"
_FIRST_LINE = 64  # bytes: it holds the checksum of everything after it
_ALIGNMENT = 64
_FORMAT_1_HEADER = 1024
_CHECKSUM_ROW = 1021  # words. A prime, so that moving a block also moves it to other columns


def save_model(path: Path, arrays: Mapping[str, np.ndarray], deflate: Collection[str] = ()) -> None:
    """Writes the arrays to a model file, compressing those named in `deflate`. The file records a
    checksum and its own name, so that damage or renaming is noticed on loading."""
    from cribstats.system.files import replacing

    index, body = f"{path.stem}\n", bytearray()
    for name, array in arrays.items():
        stored = array.astype(array.dtype.newbyteorder("<"))
        data = zlib.compress(stored.tobytes(), 6) if name in deflate else stored.tobytes()
        shape = "x".join(map(str, array.shape))
        index += f"{name} {stored.dtype.str} {shape} {len(body)} {len(data)} {name in deflate:d}\n"
        body += data + bytes(-len(data) % _ALIGNMENT)
    header = index.encode()
    header += b" " * (-len(header) % _ALIGNMENT)
    checksum = _checksum(memoryview(header + body))
    first = b"%s %d %d %d" % (_MAGIC, FORMAT_VERSION, checksum, _FIRST_LINE + len(header))
    with replacing(path) as stream:
        stream.write(first.ljust(_FIRST_LINE - 1) + b"\n" + header + body)


def load_model(path: Path, mapped: bool = True) -> dict[str, np.ndarray]:
    """Returns a model file's arrays by name, read-only. It raises ModelError if the file is missing
    or damaged.

    A file that is `mapped` into memory loads sooner, but Windows refuses to replace it.
    """
    try:
        with path.open("rb") as stream:
            number = stream.fileno()
            data = mmap.mmap(number, 0, access=mmap.ACCESS_READ) if mapped else stream.read()
        index, body = _checked_parts(memoryview(data), path)
        return dict(_array(body, *line.split()) for line in index)
    except FileNotFoundError:
        missing = MissingModel(f"The model {path} is missing. {MEND}")
        missing.name = path.name
        raise missing from None
    except OSError as error:
        raise ModelError(f"Cannot read the model {path}: {error.strerror}. {MEND}") from None
    except (ValueError, TypeError, zlib.error):
        raise ModelError(f"The model {path} is damaged. {MEND}") from None


def _checked_parts(data: memoryview, path: Path) -> tuple[list[str], memoryview]:
    """Checks a model file's format, checksum and name, and returns the header's line for each array
    and the bytes of all the arrays. Damage raises ValueError, and a wrong format or name
    ModelError."""
    version, checksum, *more = map(int, bytes(data[:_FIRST_LINE]).removeprefix(_MAGIC).split())
    if not 1 <= version <= FORMAT_VERSION:
        raise ModelError(
            f"The model {path} has format {version}, and this release reads formats up to "
            f"{FORMAT_VERSION}. {MEND}"
        )
    if checksum != (_format_1_checksum if version == 1 else _checksum)(data[_FIRST_LINE:]):
        raise ValueError("wrong checksum")
    (header_size,) = [_FORMAT_1_HEADER] if version == 1 else more
    index = bytes(data[_FIRST_LINE:header_size]).decode().strip().splitlines()
    if version > 1:
        name, *index = index
        if name != path.stem:
            raise ModelError(f"The file {path} holds another model, {name}. {MEND}")
    return index, data[header_size:]


def _array(
    body: memoryview, name: str, dtype: str, shape: str, start: str, size: str, deflated: str
) -> tuple[str, np.ndarray]:
    data = body[int(start) : int(start) + int(size)]
    sizes = [int(length) for length in shape.split("x")]
    if deflated == "1":
        whole = int(np.prod(sizes)) * np.dtype(dtype).itemsize
        data = memoryview(inflated(data, whole))
    return name, np.frombuffer(data, dtype).reshape(sizes)


def _checksum(data: memoryview) -> int:
    """Returns the checksum that detects a damaged model file. A CRC of every byte would slow
    start-up, so it lays the words out in rows and takes the CRC of the row and column sums."""
    words = np.frombuffer(data, "<u8")
    in_rows = len(words) - len(words) % _CHECKSUM_ROW
    rows = words[:in_rows].reshape(-1, _CHECKSUM_ROW)
    sums = np.concatenate([rows.sum(axis=1), rows.sum(axis=0), words[in_rows:]])
    return zlib.crc32(sums.astype("<u8").tobytes())


def _format_1_checksum(data: memoryview) -> int:
    return int(np.frombuffer(data, "<u8").sum()) ^ len(data)
