"""A ready task as bytes. Workers get the client's very draws and references, and need neither files nor the salt."""

import functools
import io
import pickle
import types
import zlib
from collections.abc import Callable
from typing import Any

from causalverify.verify.run.tasks import ReadyTask
from causalverify.verify.tracks.base import Interactive

_CACHE = type(functools.cache(len))


class _Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Pickle takes the cache of one object's method for a function of a module. It starts empty on the worker."""
        if type(value) is _CACHE and isinstance(value.__wrapped__, types.MethodType):
            return _cached, (value.__wrapped__, value.cache_info().maxsize)
        return NotImplemented


def packed(task: ReadyTask | Interactive) -> bytes:
    _Packer(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(task)
    return zlib.compress(stream.getbuffer(), 1)


def unpacked(parcel: bytes) -> ReadyTask | Interactive:
    task: ReadyTask | Interactive = pickle.loads(zlib.decompress(parcel))
    return task


def _cached(method: Callable[..., object], size: int | None) -> object:
    return functools.lru_cache(size)(method)
