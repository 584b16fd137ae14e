"""Running one request, with the rows that it takes from memory or a file and gives to a file."""

import contextlib
import warnings
from collections.abc import Iterator

import pyarrow as pa

from ._errors import Error, Warning, driver_error, server_error
from ._result import Result
from ._wire import Channel, Json, Pending

# Warnings point at the caller of execute.
_STACK_LEVEL = 3


def run(channel: Channel, sql: str, batches: Iterator[pa.RecordBatch]) -> list[Result]:
    if not isinstance(sql, str):
        raise TypeError(f"The request must be a str, not {type(sql).__name__}")
    with channel.turn:
        reply, results = _feed(channel, sql, batches, from_file=False)
        if file := reply.get("driver", {}).get("read"):
            from . import _files  # Slow to import, and seldom needed.

            reply, results = _feed(channel, sql, _files.read(file), from_file=True)
    for result in reply.get("results", ()):
        for notice in result.get("notices", ()):
            warnings.warn(notice, Warning, stacklevel=_STACK_LEVEL)
    if file := reply.get("driver", {}).get("write"):
        from . import _files

        _files.write(file, [result.reader() for result in results if result.description])
    return results


def _feed(channel: Channel, sql: str, batches: Iterator[pa.RecordBatch], from_file: bool) -> tuple[Json, list[Result]]:
    """Send the batches as one request. Each is made while the server takes in the one before."""
    batch = next(batches, None)
    pending = None
    try:
        for following in batches:
            if pending:
                _receive(channel, pending)
            pending = _send(channel, sql, batch, more=True, from_file=from_file)
            batch = following
        if pending:
            _receive(channel, pending)
    except BaseException:
        if pending:
            with contextlib.suppress(Error):
                channel.wait(_send(channel, sql, None, abandon=True))
        raise
    if from_file and batch is None:
        raise driver_error("The file has no data rows", channel.session)
    return _receive(channel, _send(channel, sql, batch, from_file=from_file))


def _send(channel: Channel, sql: str, batch: pa.RecordBatch | None, **feed: bool) -> Pending:
    request: Json = {"sql": sql, "feed": feed}
    if batch is not None:
        request["params"] = {"columns": [{}] * batch.num_columns}
    return channel.send({"kind": "run", "requests": [request]}, [] if batch is None else [batch])


def _receive(channel: Channel, pending: Pending) -> tuple[Json, list[Result]]:
    header, parts = channel.wait(pending)
    (reply,) = header["replies"]
    pages = zip(header.get("pages", ()), parts, strict=True)
    results = [
        Result(channel, result, next(pages) if "columns" in result else None) for result in reply.get("results", ())
    ]
    if "error" in reply:
        raise server_error(reply["error"], channel.session)
    return reply, results
