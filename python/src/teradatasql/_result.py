"""The result of one statement."""

import functools
import gc
import itertools
import weakref
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from . import _values
from ._errors import server_error
from ._wire import Channel, Json, Pending

Row = list[Any]
Description = tuple[str, type, None, int, int, int, bool]

_MANY_ROWS = 10_000
_CACHED_ROWS = 2048
_NO_COLUMNS = pa.record_batch([], names=[])


class Result:
    """Rows that are read from the server page by page, and made into Python values batch by batch."""

    def __init__(self, channel: Channel, result: Json, first_page: tuple[Json, pa.Buffer] | None) -> None:
        self.count: int = result["count"]
        self.activity_name: str = result["activity"]
        self.activity_type: int = result["driver"]["activity_type"]
        self._columns: list[Json] = result["driver"].get("columns", [])
        self._floating = [column["type"].get("floating", False) for column in result.get("columns", ())]
        self._batches = _Pages(channel, *first_page) if first_page else iter(())
        # The batch in hand, its rows once any is asked for, and how many of them are fetched.
        self._batch = None if first_page else _NO_COLUMNS
        self._rows: list[Row] = []
        self._fetched = 0

    @property
    def type_names(self) -> list[str]:
        return [column["TypeName"] for column in self._columns]

    @functools.cached_property
    def description(self) -> list[Description]:
        return [
            (c["Name"], _values.class_of(field.type), None, c["ByteCount"], c["Precision"], c["Scale"], c["Nullable"])
            for c, field in zip(self._columns, self._current().schema, strict=True)
        ]

    @functools.cached_property
    def _readers(self) -> list[_values.Reader]:
        return list(map(_values.reader, self._current().schema.types, self._floating))

    def fetch(self, count: int) -> list[Row]:
        if count < _MANY_ROWS or self.count < _MANY_ROWS or not gc.isenabled():
            return self._fetch(count)
        # The collector would search the growing rows for cycles again and again, for longer than they take to make.
        # So it is shown each batch once, while that is still in the processor's cache.
        rows: list[Row] = []
        gc.disable()
        try:
            while more := self._fetch(min(count - len(rows), _CACHED_ROWS)):
                rows += more
                gc.collect(1)
        finally:
            gc.enable()
        return rows

    def fetch_one(self) -> Row | None:
        if self._fetched < len(self._rows):
            self._fetched += 1
            return self._rows[self._fetched - 1]
        return next(iter(self._fetch(1)), None)

    def _fetch(self, count: int) -> list[Row]:
        rows: list[Row] = []
        while len(rows) < count and (self._fetched < self._current().num_rows or self._advance()):
            self._rows = self._rows or _values.rows(self._current(), self._readers)
            more = self._rows[self._fetched : self._fetched + count - len(rows)]
            self._fetched += len(more)
            rows += more
        return rows

    def reader(self) -> pa.RecordBatchReader:
        names = [column["Name"] for column in self._columns]

        def remaining() -> Iterator[pa.RecordBatch]:
            while True:
                batch = self._current().slice(self._fetched)
                self._fetched += batch.num_rows
                yield pa.record_batch([_values.public_form(array) for array in batch.columns], names=names)
                if not self._advance():
                    return

        batches = remaining()
        first = next(batches)
        return pa.RecordBatchReader.from_batches(first.schema, itertools.chain([first], batches))

    def _current(self) -> pa.RecordBatch:
        """Return the batch in hand. The server gives each result at least one, if only for its types."""
        if self._batch is None:
            self._batch = next(self._batches)
        return self._batch

    def _advance(self) -> bool:
        batch = next(self._batches, None)
        if batch is not None:
            self._batch, self._rows, self._fetched = batch, [], 0
        return batch is not None


class _Pages:
    """A result's batches. While the caller works on one page, the server makes the next.

    This is not a generator, which would end quietly once it had raised and so pass for a whole result.
    """

    def __init__(self, channel: Channel, page: Json, data: pa.Buffer) -> None:
        self._channel = channel
        self._ahead: Pending | None = None
        self._open(page, data)
        if "cursor" in page:
            weakref.finalize(self, channel.discards.append, page["cursor"])

    def __iter__(self) -> "_Pages":
        return self

    def __next__(self) -> pa.RecordBatch:
        while True:
            if "cursor" in self._page and not self._ahead:
                self._ahead = self._channel.send({"kind": "fetch", "cursor": self._page["cursor"]})
            if (batch := next(self._batches, None)) is not None:
                return batch
            if "error" in self._page:
                raise server_error(self._page["error"], self._channel.session)
            if not self._ahead:
                raise StopIteration
            header, (data,) = self._channel.wait(self._ahead)
            self._ahead = None
            self._open(header["pages"][0], data)

    def _open(self, page: Json, data: pa.Buffer) -> None:
        self._page = page
        self._batches: Iterator[pa.RecordBatch] = iter(pa.ipc.open_stream(data) if data.size else ())
