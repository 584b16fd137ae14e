"""Cursors."""

import re
import sys
from collections import deque
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from . import _params, _request
from ._errors import OperationalError, ProgrammingError
from ._result import Description, Result, Row

if TYPE_CHECKING:
    from ._connection import TeradataConnection


class TeradataCursor:
    """Runs requests and reads their results. One that is left open blocks nothing."""

    def __init__(self, connection: "TeradataConnection") -> None:
        self.connection = connection
        self.arraysize = 1
        self._results: deque[Result] = deque()
        self._closed = False

    def __enter__(self) -> "TeradataCursor":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> "TeradataCursor":
        return self

    def __next__(self) -> Row:
        row = self.fetchone()
        if row is None:
            raise StopIteration
        return row

    @property
    def description(self) -> list[Description] | None:
        return self._results[0].description if self._results else None

    @property
    def columntypename(self) -> list[str] | None:
        return self._results[0].type_names if self._results else None

    @property
    def rowcount(self) -> int:
        """The count of rows that the current statement returned or affected."""
        return self._results[0].count if self._results else -1

    @property
    def activityname(self) -> str | None:
        return self._results[0].activity_name if self._results else None

    @property
    def activitytype(self) -> int | None:
        return self._results[0].activity_type if self._results else None

    def close(self) -> None:
        self._results.clear()
        self._closed = True

    def execute(
        self, sql: str, params: Any = None, ignoreErrors: int | Iterable[int] | None = None
    ) -> "TeradataCursor":
        """Run one request, with one row of values or a batch: rows, a DataFrame or Arrow data."""
        self._check_open()
        self._results.clear()
        try:
            self._results.extend(_request.run(self.connection._channel, sql, _params.batches(params)))
        except OperationalError as error:
            ignored = [ignoreErrors] if isinstance(ignoreErrors, int) else ignoreErrors or ()
            code = re.search(r"\[Error (\d+)\]", str(error))
            if not code or int(code[1]) not in ignored:
                raise
        return self

    def executemany(self, sql: str, params: Any, ignoreErrors: int | Iterable[int] | None = None) -> "TeradataCursor":
        """Run one request for a batch of rows."""
        return self.execute(sql, params, ignoreErrors)

    def callproc(self, name: str, params: Sequence[Any] | None = None) -> Sequence[Any] | None:
        """Call a procedure. The first result is the row of its INOUT and OUT values."""
        markers = ", ".join("?" * len(params or ()))
        self.execute(f"CALL {name} ({markers})", params)
        return params

    def nextset(self) -> bool | None:
        self._check_open()
        if len(self._results) < 2:
            return None
        self._results.popleft()
        return True

    def fetchone(self) -> Row | None:
        self._check_open()
        return self._results[0].fetch_one() if self._results else None

    def fetchmany(self, size: int | None = None) -> list[Row]:
        self._check_open()
        return self._results[0].fetch(self.arraysize if size is None else size) if self._results else []

    def fetchall(self) -> list[Row]:
        return self.fetchmany(sys.maxsize)

    def fetch_arrow_table(self) -> pa.Table:
        """Return the remaining rows as an Arrow table. Teradata's driver has no such method."""
        return self.fetch_record_batch().read_all()

    def fetch_record_batch(self) -> pa.RecordBatchReader:
        """Stream the remaining rows as Arrow batches. Teradata's driver has no such method."""
        self._check_open()
        if not self._results:
            raise ProgrammingError("The cursor has no result")
        return self._results[0].reader()

    def setinputsizes(self, sizes: Any) -> None:
        """Do nothing, as PEP 249 allows."""

    def setoutputsize(self, size: Any, column: Any = None) -> None:
        """Do nothing, as PEP 249 allows."""

    def _check_open(self) -> None:
        if self._closed:
            raise ProgrammingError("The cursor is closed")
