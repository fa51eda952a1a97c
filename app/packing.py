"""Documents as they are stored: gzipped JSON, with arrays as lists and NaN as null."""

import gzip
from typing import Any

import orjson


def pack(document: object) -> bytes:
    text = orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY, default=_as_list)
    return gzip.compress(text, compresslevel=3, mtime=0)


def unpack(content: bytes) -> Any:
    return orjson.loads(gzip.decompress(content))


def _as_list(array: Any) -> object:
    # orjson writes only contiguous arrays by itself.
    return array.tolist()
