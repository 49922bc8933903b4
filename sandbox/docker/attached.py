"""One container, and the streams of its first process."""

import contextlib
import io
import re
import struct
from collections.abc import Iterable, Mapping
from typing import Any

from causalverify.sandbox.docker.engine import Engine, cause, remove

_HEADER = struct.Struct(">B3xI")  # the engine sends both output streams over one connection
_STDOUT = 1
_CHUNK = 1 << 20
_KEPT_BYTES = 2000
# The worker says something every few seconds.
SILENCE_SECONDS = 120


class Attached(io.RawIOBase):
    """Reading gives its standard output. Closing removes it. Every fault of the engine is an OSError."""

    def __init__(self, engine: Engine, options: Mapping[str, Any]) -> None:
        self._engine, self._id = engine, ""
        self._socket: Any = None
        self._left = 0  # of the current piece of standard output
        self._said = b""
        try:
            self._id = engine.create_container(**options)["Id"]
            self._response = engine.attach_socket(self._id, dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1))
            self._socket = getattr(self._response, "_sock", self._response)  # a plain socket comes wrapped, read-only
            self._socket.settimeout(SILENCE_SECONDS)
            engine.start(self._id)
        except Exception as error:
            self.close()
            raise OSError(cause(error)) from None
        except BaseException:
            self.close()
            raise

    @property
    def last_words(self) -> str:
        return self._said.decode(errors="replace").strip().rpartition("\n")[2]

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._left:
            if len(header := self._receive(_HEADER.size)) < _HEADER.size:
                return 0
            stream, length = _HEADER.unpack(header)
            if stream == _STDOUT:
                self._left = length
            else:  # a line may come in pieces, and the heartbeat is an empty one
                self._said = re.sub(rb"\n+", b"\n", self._said + self._receive(length))[-_KEPT_BYTES:]
        data = self._receive(min(self._left, len(buffer)))
        self._left -= len(data)
        buffer[: len(data)] = data
        return len(data)

    def send(self, parts: Iterable[bytes]) -> None:
        for part in parts:
            for start in range(0, len(part), _CHUNK):  # the time-out is for each call
                self._use("sendall", part[start : start + _CHUNK])

    def remove(self) -> None:
        """From any thread. The one that reads then meets the end of the stream."""
        if self._id:
            remove(self._engine, self._id)

    def close(self) -> None:
        if not self.closed:
            if self._socket:
                with contextlib.suppress(Exception):
                    self._response.close()
                    self._socket.close()
            self.remove()
        super().close()

    def _receive(self, count: int) -> bytes:
        """Less only at the end of the stream."""
        buffer, filled = memoryview(bytearray(count)), 0
        while filled < count and (received := self._use("recv_into", buffer[filled:])):
            filled += received
        return bytes(buffer[:filled])

    def _use(self, method: str, data: bytes | memoryview) -> int:
        try:
            return int(getattr(self._socket, method)(data) or 0)
        except TimeoutError:
            raise OSError(f"its container has been silent for {SILENCE_SECONDS} s") from None
        except OSError:
            raise
        except Exception as error:  # a named pipe on Windows has errors of its own, also for its end
            if method == "recv_into":
                return 0
            raise OSError(str(error)) from None
