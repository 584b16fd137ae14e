"""One logon's Flight stream. The Go package internal/protocol defines what travels on it."""

import contextlib
import json
import os
import struct
import threading
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa
from pyarrow import flight

from ._errors import OperationalError, driver_error, server_error

PROTOCOL_VERSION = 1

Json = dict[str, Any]

_LENGTH = struct.Struct("<Q")
_CHANNEL_OPTIONS: list[tuple[str, int | str]] = [("grpc.enable_retries", 0), ("grpc.enable_http_proxy", 0)]
_KEEPALIVE: list[tuple[str, int | str]] = [
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
]


class Answer(NamedTuple):
    header: Json
    parts: list[pa.Buffer]


class Pending:
    """An answer to come. A Future would do, at several times the cost and with the import of logging."""

    def __init__(self) -> None:
        self._unsettled = threading.Lock()
        self._unsettled.acquire()

    def settle(self, outcome: Answer | OperationalError) -> None:
        self._outcome = outcome
        self._unsettled.release()

    def result(self) -> Answer:
        with self._unsettled:
            if isinstance(self._outcome, Answer):
                return self._outcome
            raise self._outcome


class ConnectionLost(OperationalError):
    """The server is gone. The last request may have taken effect, so it is never sent again."""


def _join_frame(header: Json, batches: Sequence[pa.RecordBatch]) -> pa.Buffer:
    frame = pa.BufferOutputStream()
    parts: list[bytes | pa.Buffer] = [json.dumps(header, ensure_ascii=False).encode(), *map(_ipc_stream, batches)]
    for part in parts:
        frame.write(_LENGTH.pack(len(part)))
        frame.write(part)
        frame.write(bytes(-len(part) % _LENGTH.size))
    return frame.getvalue()


def _ipc_stream(batch: pa.RecordBatch) -> pa.Buffer:
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, batch.schema) as writer:
        writer.write_batch(batch)
    return stream.getvalue()


def _split_frame(frame: pa.Buffer) -> Answer:
    parts = []
    offset = 0
    while offset < len(frame):
        (size,) = _LENGTH.unpack_from(frame, offset)
        parts.append(frame.slice(offset + _LENGTH.size, size))
        offset += _LENGTH.size + size + -size % _LENGTH.size
    return Answer(json.loads(parts[0].to_pybytes()), parts[1:])


def _client_of(location: Json) -> flight.FlightClient:
    if "certificate" not in location:
        return flight.FlightClient(location["address"], generic_options=_CHANNEL_OPTIONS)
    return flight.FlightClient(
        location["address"],
        tls_root_certs=location["certificate"],
        override_hostname=location.get("server_name"),
        generic_options=_CHANNEL_OPTIONS + _KEEPALIVE,
    )


class Channel:
    """Sends messages, each of which is answered in its turn.

    A thread of its own reads the answers, because signals cannot interrupt a read from Flight.
    """

    # The first process to open a channel. In one forked from it, gRPC would hang.
    _process = 0

    def __init__(self, location: Json) -> None:
        Channel._process = Channel._process or os.getpid()
        self._check_process()
        self.session = 0
        # Held from a request to its answer, so that nothing is queued ahead of a cancel.
        self.turn = threading.RLock()
        # Cursors that are no longer wanted. The next message takes them along.
        self.discards: deque[int] = deque()
        # Reentrant, because a signal handler may cancel.
        self._sending = threading.RLock()
        self._awaited: deque[Pending] = deque()
        self._end: OperationalError | None = None
        self._client = _client_of(location)
        try:
            self._writer, self._reader = self._client.do_exchange(flight.FlightDescriptor.for_command(b""))
        except pa.ArrowException as error:
            self._client.close()
            raise self._lost(error) from None
        self._receiver = threading.Thread(target=self._receive, name="teradatasql", daemon=True)
        self._receiver.start()

    def send(self, header: Json, batches: Sequence[pa.RecordBatch] = ()) -> Pending:
        answer = Pending()
        self._check_process()
        with self.turn, self._sending:
            if self._end:
                raise self._end.with_traceback(None)
            discards = [self.discards.popleft() for _ in range(len(self.discards))]
            frame = _join_frame({**header, "discard": discards}, batches)
            self._awaited.append(answer)
            self._write(frame)
        return answer

    def wait(self, pending: Pending) -> Answer:
        """Return an answer. An exception from a signal handler cancels the request on its way out."""
        try:
            answer = pending.result()
        except BaseException:
            self.cancel()
            raise
        if "error" in answer.header:
            raise server_error(answer.header["error"], self.session)
        return answer

    def cancel(self) -> None:
        self._check_process()
        with self._sending:
            if not self._end:
                self._write(_join_frame({"kind": "cancel"}, ()))

    def await_end(self) -> None:
        """Wait for a server that is ending the stream. Closing it at the same moment makes gRPC abort the process."""
        self._receiver.join()

    def close(self) -> None:
        """Log off, and return when the server has rolled back what is running or open."""
        if os.getpid() != self._process:
            return
        self._end = driver_error("The connection is closed", self.session)
        if threading.current_thread() is self._receiver:  # by way of the garbage collector
            threading.Thread(target=self.close).start()
            return
        with self._sending, contextlib.suppress(pa.ArrowException, OSError):
            self._writer.done_writing()
        self._receiver.join()
        with contextlib.suppress(pa.ArrowException, OSError):
            self._writer.close()
        self._client.close()

    def _check_process(self) -> None:
        if os.getpid() != self._process:
            raise driver_error(
                "A process forked from one that has connected is not supported. "
                "Connect only after forking, or use multiprocessing's spawn or forkserver method"
            )

    def _write(self, frame: pa.Buffer) -> None:
        # The receiver meets the same fault, and reports it.
        with contextlib.suppress(pa.ArrowException, OSError):
            self._writer.write_metadata(frame)

    def _receive(self) -> None:
        try:
            while True:
                frame = self._reader.read_chunk().app_metadata
                assert frame is not None
                answer = _split_frame(frame)
                self._awaited.popleft().settle(answer)
        except Exception as error:
            with self._sending:
                self._end = self._end or self._lost(error)
                while self._awaited:
                    self._awaited.popleft().settle(self._end)

    def _lost(self, cause: Exception) -> ConnectionLost:
        text = f"The connection to the Terrarium server was lost: {cause}"
        return ConnectionLost(*driver_error(text, self.session).args)
