"""From Arrow to Python values, a column at a time."""

import datetime
import decimal
import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyarrow as pa

from ._compute import compute

_INT64_DIGITS = 18
_EXACT = decimal.Context(_INT64_DIGITS)
_EPOCH = datetime.datetime(1970, 1, 1)
_MICROSECOND = datetime.timedelta(microseconds=1)
# More than these would not stay in the processor's cache, and then cost more to find than to make.
_SHARED_VALUES = 1 << 14

_CLASSES: list[tuple[Any, type]] = [
    (pa.types.is_integer, int),
    (pa.types.is_floating, float),
    (pa.types.is_decimal, decimal.Decimal),
    (pa.types.is_binary, bytes),
    (pa.types.is_date, datetime.date),
    (pa.types.is_time, datetime.time),
    (pa.types.is_timestamp, datetime.datetime),
]

# A reader converts the arrays of one column, and a maker makes values of their raw forms.
Reader = Callable[[Any], Iterable[Any]]
Maker = Callable[[Iterable[Any]], Iterator[Any]]


@functools.lru_cache
def class_of(arrow_type: Any) -> type:
    if pa.types.is_struct(arrow_type):
        return class_of(arrow_type.field("a").type)
    return next((cls for matches, cls in _CLASSES if matches(arrow_type)), str)


def public_form(array: Any) -> Any:
    """Give a timestamp with a zone Arrow's own type for it, which is in UTC."""
    if pa.types.is_struct(array.type) and class_of(array.type) is datetime.datetime:
        return array.flatten()[0].cast(pa.timestamp("us", "UTC"))
    return array


def rows(batch: pa.RecordBatch, readers: list[Reader]) -> list[list[Any]]:
    columns = [read(array) for read, array in zip(readers, batch.columns, strict=True)]
    return list(map(list, zip(*columns, strict=True)))


def reader(arrow_type: Any, floating: bool = False) -> Reader:
    """Choose how to convert a column. A floating one is a NUMBER with no scale of its own to keep.

    Making values from their integers is several times as quick as Arrow's own conversion.
    """
    cls = class_of(arrow_type)
    if pa.types.is_struct(arrow_type):
        return _around_nulls(_pairs, functools.partial(itertools.starmap, _in_zone))
    if cls is datetime.date:
        return _around_nulls(_integers("i"), _sharing(lambda days: _EPOCH.date() + datetime.timedelta(days)))
    if cls is datetime.datetime:
        return _around_nulls(_integers("q"), _instants)
    if cls is datetime.time:
        return _around_nulls(_integers("q"), lambda raw: map(datetime.datetime.time, _instants(raw)))
    if cls is not decimal.Decimal:
        return operator.methodcaller("to_pylist")
    if arrow_type.precision <= _INT64_DIGITS and not floating:
        unit = _EXACT.scaleb(1, -arrow_type.scale)
        return _around_nulls(_integers("q", step=2), _sharing(functools.partial(_EXACT.multiply, unit)))
    return _around_nulls(functools.partial(_digits, floating), functools.partial(map, decimal.Decimal))


def _around_nulls(raw: Reader, make: Maker) -> Reader:
    """Make values only where there is no null, as what lies under one is arbitrary."""

    def read(array: Any) -> Iterable[Any]:
        if array.null_count == len(array):
            return [None] * len(array)
        if not array.null_count:
            return make(raw(array))
        valid = pa.Array.from_buffers(pa.bool_(), len(array), [None, array.buffers()[0]], 0, array.offset).to_pylist()
        present = make(itertools.compress(raw(array), valid))
        return [next(present) if is_valid else None for is_valid in valid]

    return read


def _sharing(make: Callable[[int], Any]) -> Maker:
    """Make each value of a column once, which saves time and memory, unless the column proves to have too many."""
    shared = functools.cache(make)
    return lambda raw: map(shared if shared.cache_info().currsize < _SHARED_VALUES else make, raw)


def _integers(code: Any, step: int = 1) -> Reader:
    """Read an array's memory as integers. With a step of 2 they are the low halves of wider ones."""

    def read(array: Any) -> Iterable[int]:
        width = array.type.byte_width
        memory = memoryview(array.buffers()[1])[width * array.offset : width * (array.offset + len(array))]
        return memory.cast(code)[::step]

    return read


def _pairs(array: Any) -> Iterable[Any]:
    return zip(*(reader(field.type)(field) for field in array.flatten()), strict=True)


def _instants(microseconds: Iterable[int]) -> Iterator[datetime.datetime]:
    spans = map(operator.mul, itertools.repeat(_MICROSECOND), microseconds)
    return map(operator.add, itertools.repeat(_EPOCH), spans)


def _digits(floating: bool, array: Any) -> Any:
    text = array.cast(pa.string())
    if floating:
        text = compute().replace_substring_regex(text, r"^(0)\.?E-\d+$|(\.\d*?)0+(E.*)?$", r"\1\2\3")
    return text.to_pylist()


def _in_zone(utc: datetime.datetime | datetime.time, minutes: int) -> datetime.datetime | datetime.time:
    if isinstance(utc, datetime.time):
        local = _in_zone(datetime.datetime.combine(datetime.date(2000, 1, 1), utc), minutes)
        assert isinstance(local, datetime.datetime)
        return local.timetz()
    offset = datetime.timedelta(minutes=minutes)
    return (utc + offset).replace(tzinfo=datetime.timezone(offset))
