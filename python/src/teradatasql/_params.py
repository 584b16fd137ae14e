"""Bound values, in any of the shapes that execute takes, as Arrow batches of one schema."""

import contextlib
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from ._columns import from_arrow, from_values
from ._errors import Error, driver_error

_BATCH_ROWS = 1 << 17
_BATCH_BYTES = 1 << 26
_SAMPLE_STEP = 61


def batches(params: Any) -> Iterator[pa.RecordBatch]:
    """Yield nothing for no parameters, and at least one batch otherwise."""
    # Another thread may be halfway through importing pandas, which then has no DataFrame yet.
    is_frame = isinstance(params, getattr(sys.modules.get("pandas"), "DataFrame", ()))
    if is_frame:
        params = _table([_from_series(series, place) for place, (_, series) in enumerate(params.items(), 1)])
    if hasattr(params, "__arrow_c_stream__"):
        reader = pa.RecordBatchReader.from_stream(params)
        yield from from_batches(reader, reader.schema)
    elif isinstance(params, Mapping | str | bytes) and params:
        raise TypeError(f"Parameters must be a sequence, not a {type(params).__name__}")
    elif params is not None and (rows := params if isinstance(params, list) else list(params)):
        for table in _row_pieces(rows if _is_row(rows[0]) else [rows]):
            yield from _split(table.to_batches())


def _row_pieces(rows: list[Any]) -> Iterator[pa.Table]:
    """Convert a piece at a time, so that the server can work meanwhile, if a sample settles the types."""
    done = 0
    with contextlib.suppress(Error, TypeError):
        if len(rows) > _BATCH_ROWS and _settles_types(sample := from_rows(rows[:_BATCH_ROWS:_SAMPLE_STEP])):
            while done < len(rows) and (piece := from_rows(rows[done : done + _BATCH_ROWS])).schema == sample.schema:
                yield piece
                done += _BATCH_ROWS
    if done < len(rows):
        # The whole gives a type to a piece of nulls, and the right row's number to an error.
        yield from_rows(rows).slice(done)


def _settles_types(sample: pa.Table) -> bool:
    return not any(column.null_count == len(column) or pa.types.is_decimal(column.type) for column in sample.columns)


def from_batches(source: Iterable[pa.RecordBatch], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    empty = True
    for batch in _split(source):
        empty = False
        yield _bindable(batch)
    if empty:
        yield _bindable(pa.RecordBatch.from_pylist([], schema=schema))


def from_rows(rows: Sequence[Any]) -> pa.Table:
    width = len(rows[0])
    if set(map(type, rows)) - {list, tuple} or set(map(len, rows)) != {width}:
        for number, row in enumerate(rows, 1):
            if not _is_row(row) or len(row) != width:
                raise driver_error(f"Batch row {number} is not a sequence of {width} values, as row 1 is")
    values: list[Any] = []
    for row in rows:
        values.extend(row)
    return _table([from_values(values[i::width], i + 1) for i in range(width)])


def _is_row(value: Any) -> bool:
    if isinstance(value, Mapping):
        raise TypeError("Parameters must be a sequence, not a mapping")
    is_array = getattr(value, "ndim", 0) == 1
    return is_array or (isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray | memoryview))


def _from_series(series: Any, place: int) -> Any:
    if series.dtype == object:
        return from_values(series.where(series.notna(), None).tolist(), place)
    return pa.array(series, from_pandas=True)


def _table(columns: list[Any]) -> pa.Table:
    return pa.table(columns, names=[""] * len(columns))


def _bindable(batch: pa.RecordBatch) -> pa.RecordBatch:
    columns = [from_arrow(array, place) for place, array in enumerate(batch.columns, 1)]
    return pa.record_batch(columns, names=[""] * len(columns))


def _split(source: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in source:
        size = max(1, min(_BATCH_ROWS, _BATCH_BYTES * batch.num_rows // max(1, batch.nbytes)))
        for start in range(0, batch.num_rows, size):
            yield batch.slice(start, size)
