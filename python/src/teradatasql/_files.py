"""The files that escape functions name. They are the client's, so they are read and written here."""

import functools
import itertools
import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import csv

from . import _params
from ._compute import compute
from ._errors import driver_error
from ._wire import Json

_BLOCK_SIZE = 1 << 23
_MAX_COLUMNS = 2048


def read(file: Json) -> Iterator[pa.RecordBatch]:
    """Yield the rows of a file as batches to bind."""
    try:
        yield from filter(len, _READERS[file["format"]](file))
    except (OSError, ValueError, pa.ArrowException) as error:
        raise driver_error(f"Unable to read {file['path']}: {error}") from None


def _read_csv(file: Json) -> Iterator[pa.RecordBatch]:
    # Arrow would take all that follows a stray quote for one field.
    with open(file["path"], "rb") as stream:
        blocks = iter(functools.partial(stream.read, _BLOCK_SIZE), b"")
        if sum(block.count(file["quote"].encode()) for block in blocks) % 2:
            raise ValueError("a quote is not closed, or is in a field that is not quoted")
    reader = _open_csv(file, skip_blank_lines=True)
    if len(reader.schema) == 1:  # A blank line is then a null.
        reader = _open_csv(file, skip_blank_lines=False)
    yield reader.read_next_batch().slice(1)
    yield from reader


def _open_csv(file: Json, skip_blank_lines: bool) -> pa.RecordBatchReader:
    return csv.open_csv(
        file["path"],
        csv.ReadOptions(autogenerate_column_names=True, block_size=_BLOCK_SIZE, use_threads=False),
        csv.ParseOptions(
            delimiter=file["separator"],
            quote_char=file["quote"],
            newlines_in_values=True,
            ignore_empty_lines=skip_blank_lines,
        ),
        csv.ConvertOptions(
            column_types={f"f{i}": pa.string() for i in range(_MAX_COLUMNS)},
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )


def _read_parquet(file: Json) -> Iterator[pa.RecordBatch]:
    from pyarrow import parquet  # Slow to import, and seldom needed.

    with parquet.ParquetFile(file["path"]) as source:
        yield from _params.from_batches(source.iter_batches(), source.schema_arrow)


def _read_json(file: Json) -> Iterator[pa.RecordBatch]:
    with open(file["path"], encoding="utf-8-sig") as stream:
        records = json.load(stream, parse_float=Decimal)
    return _from_records(records if isinstance(records, list) else [records], file["columns"])


def _read_jsonl(file: Json) -> Iterator[pa.RecordBatch]:
    def records() -> Iterator[Any]:
        with open(file["path"], encoding="utf-8-sig") as stream:
            for number, line in enumerate(stream, 1):
                try:
                    if line.strip():
                        yield json.loads(line, parse_float=Decimal)
                except json.JSONDecodeError as error:
                    raise ValueError(f"{error.msg}: line {number} column {error.colno}") from None

    return _from_records(records(), file["columns"])


def _from_records(records: Iterable[Any], columns: list[str]) -> Iterator[pa.RecordBatch]:
    """Bind each object's values by the names of the columns, as text, which the database converts."""
    numbered = enumerate(records, 1)
    while rows := [_json_row(*item, columns) for item in itertools.islice(numbered, 1 << 16)]:
        yield from _params.from_rows(rows).to_batches()


def _json_row(number: int, record: Any, columns: list[str]) -> list[str | None]:
    if not isinstance(record, dict) or record.keys().isdisjoint(columns):
        raise ValueError(f"record {number} is not an object with any of the keys {', '.join(columns)}")
    return [_json_text(record.get(column)) for column in columns]


def _json_text(value: Any) -> str | None:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=float)
    return None if value is None else str(int(value) if isinstance(value, bool) else value)


_READERS = {"csv": _read_csv, "json": _read_json, "jsonl": _read_jsonl, "parquet": _read_parquet}


def write(file: Json, results: list[pa.RecordBatchReader]) -> None:
    """Write each result as CSV: the first to f.csv, and later ones to f_1.csv, f_2.csv and so on."""
    first = Path(file["path"])
    if any(field.type == pa.binary() for result in results for field in result.schema):
        raise driver_error("Binary values cannot be written to a CSV file")
    for number, result in enumerate(results):
        path = first.with_stem(f"{first.stem}_{number}") if number else first
        try:
            with open(path, "w", encoding="utf-8", newline="") as stream:
                stream.write(_csv_lines([pa.array([name]) for name in result.schema.names], file))
                stream.writelines(_csv_lines(batch.columns, file) for batch in result)
        except OSError as error:
            raise driver_error(f"Unable to write {path}: {error}") from None


def _csv_lines(columns: list[Any], file: Json) -> str:
    fields = [_csv_fields(column.cast(pa.string()), file["separator"], file["quote"]) for column in columns]
    return "\r\n".join([*compute().binary_join_element_wise(*fields, file["separator"]).to_pylist(), ""])


def _csv_fields(text: Any, separator: str, quote: str) -> Any:
    needs_quotes = compute().match_substring_regex(text, rf"^$|[\r\n\x{{{ord(separator):x}}}\x{{{ord(quote):x}}}]")
    pieces: list[Any] = [quote, compute().replace_substring(text, quote, quote * 2), quote]
    quoted = compute().binary_join_element_wise(*pieces, pa.scalar(""))
    return compute().if_else(needs_quotes, quoted, text).fill_null("")
