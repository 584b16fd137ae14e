from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

INDIA = timezone(timedelta(hours=5, minutes=30))
SAME = object()

# A column's type, a value to bind, what comes back, and what comes back with teradata_values off.
CASES = [
    ("BYTEINT", True, 1, 1),
    ("BIGINT", -(2**63), SAME, SAME),
    ("INTEGER", np.int64(7), 7, 7),
    ("FLOAT", 0.1, SAME, SAME),
    ("DECIMAL(10,2)", 12.5, Decimal("12.50"), "12.50"),
    ("DECIMAL(10,2)", Decimal("-0.1"), Decimal("-0.10"), "-0.10"),
    ("DECIMAL(10,2)", Decimal(0.1), Decimal("0.10"), "0.10"),  # noqa: RUF032
    ("DECIMAL(38,0)", 10**37, Decimal(10**37), str(10**37)),
    ("NUMBER", Decimal("100"), SAME, "100"),
    ("NUMBER", Decimal("1.50"), Decimal("1.5"), "1.5"),
    ("NUMBER", 0, Decimal(0), "0"),
    ("CHAR(3)", "ab", "ab    ", "ab    "),
    ("CHAR(2) CHARACTER SET UNICODE", "é", "é    ", "é    "),
    ("VARCHAR(9) CHARACTER SET UNICODE", "日本'語 ", SAME, SAME),
    ("VARCHAR(9)", "", SAME, SAME),
    ("CLOB", "x" * 100_000, SAME, SAME),
    ("VARBYTE(4)", b"\0\xff", SAME, SAME),
    ("BLOB", b"x" * 100_000, SAME, SAME),
    ("DATE", date(1, 1, 1), SAME, "0001-01-01"),
    ("DATE", "2024-02-29", date(2024, 2, 29), "2024-02-29"),
    ("TIME(6)", time(23, 59, 59, 1), SAME, "23:59:59.000001"),
    ("TIME(0) WITH TIME ZONE", time(1, 2, 3, tzinfo=INDIA), SAME, "01:02:03+05:30"),
    ("TIMESTAMP(0)", datetime(9999, 12, 31, 1, 2, 3), SAME, "9999-12-31 01:02:03"),
    (
        "TIMESTAMP(3)",
        pd.Timestamp("2024-01-02 03:04:05.12"),
        datetime(2024, 1, 2, 3, 4, 5, 120000),
        "2024-01-02 03:04:05.120",
    ),
    ("TIMESTAMP(0) WITH TIME ZONE", datetime(2024, 1, 1, tzinfo=INDIA), SAME, "2024-01-01 00:00:00+05:30"),
    ("INTERVAL DAY(4) TO SECOND(6)", timedelta(days=1234, seconds=1), " 1234 00:00:01.000000", " 1234 00:00:01.000000"),
    ("INTERVAL YEAR(4) TO MONTH", "-1515-11", SAME, SAME),
]


@pytest.mark.parametrize(("sql_type", "bound", "value", "text"), CASES, ids=[case[0] for case in CASES])
def test_round_trip(cur, sql_type, bound, value, text):
    value, text = (bound if expected is SAME else expected for expected in (value, text))
    cur.execute(f"CREATE TABLE t (k INT, v {sql_type})")
    cur.execute("INSERT INTO t (?, ?)", [[1, bound], [2, None]])
    assert repr(cur.execute("SELECT v FROM t ORDER BY k").fetchall()) == repr([[value], [None]])
    assert cur.description[0][1] is type(value)
    assert cur.execute("{fn teradata_values_off}SELECT v FROM t ORDER BY k").fetchall() == [[text], [None]]


def test_period(cur):
    assert cur.execute("SELECT PERIOD(DATE '0009-09-09', DATE '0909-09-09')").fetchall() == [["0009-09-09,0909-09-09"]]


def test_decimals_of_many_scales(cur):
    values = [Decimal(1)] * 2000 + [Decimal("0.125")]
    cur.execute("CREATE MULTISET TABLE t (v DECIMAL(9,3))").execute("INSERT INTO t (?)", [[v] for v in values])
    assert cur.execute("SELECT SUM(v) FROM t").fetchall() == [[sum(values)]]


def test_more_values_than_are_shared(cur):
    rows = [[n, Decimal(n - 9).scaleb(-2) if n % 11 else None, date.min + timedelta(n)] for n in range(160_000)]
    cur.execute("CREATE TABLE t (k INT, v DECIMAL(9,2), d DATE)").execute("INSERT INTO t (?, ?, ?)", rows)
    assert cur.execute("SELECT * FROM t ORDER BY k").fetchall() == rows


def test_declared_parameters(cur):
    cur.execute("CREATE TABLE t (k INT, b BYTE(2))")
    cur.execute("{fn teradata_parameter(2, BYTE(2))}INSERT INTO t (?, ?)", [1, None])
    assert cur.execute("SELECT * FROM t").fetchall() == [[1, None]]
    assert cur.execute("{fn teradata_parameter(1, DECIMAL(5,2))}SELECT '?', ?", [1]).fetchall() == [["?", Decimal(1)]]


@pytest.mark.parametrize("zone", [INDIA, "Asia/Kolkata"])
@pytest.mark.parametrize("shape", [lambda frame: frame, pa.Table.from_pandas])
def test_frames_are_batches(cur, shape, zone):
    stamp = datetime(2024, 1, 1, 12, tzinfo=INDIA)
    frame = pd.DataFrame(
        {
            "k": np.array([1, 2], np.int8),
            "f": [1.5, np.nan],
            "s": pd.Categorical(["a", None]),
            "d": [date(2024, 1, 1), None],
            "z": pd.to_datetime([stamp, None]).tz_convert(zone),
        }
    )
    cur.execute("CREATE TABLE t (k INT, f FLOAT, s VARCHAR(1), d DATE, z TIMESTAMP(0) WITH TIME ZONE)")
    assert cur.executemany("INSERT INTO t (?, ?, ?, ?, ?)", shape(frame[:0])).rowcount == 0
    assert cur.executemany("INSERT INTO t (?, ?, ?, ?, ?)", shape(frame)).rowcount == 2
    rows = cur.execute("SELECT * FROM t ORDER BY k").fetchall()
    assert repr(rows) == repr([[1, 1.5, "a", date(2024, 1, 1), stamp], [2, None, None, None, None]])
