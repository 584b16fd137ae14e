import json
import multiprocessing
import os
import re
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import teradatasql
from teradatasql import OperationalError, _logon

ENDLESS = """
    SELECT MAX(a.day_of_calendar MOD 1000 * (b.day_of_calendar MOD 1000) + c.day_of_calendar)
    FROM sys_calendar.calendar a CROSS JOIN sys_calendar.calendar b CROSS JOIN sys_calendar.calendar c"""


def test_keywords_win_over_json(user):
    parameters = json.dumps({"host": "test", "user": "other", "password": "p", "tmode": "ANSI"})
    with teradatasql.factory(parameters, user=user, dbs_port=1025, database="", sslmode="allow")() as con:
        assert con.cursor().execute("SELECT USER").fetchone()[0].lower() == user
        assert con.nativeSQL("{fn teradata_provide(transaction_mode)}") == "ANSI"


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"pasword": "x"}, "pasword is not supported"),
        ({"tmode": "BOTH"}, "Invalid value 'BOTH'"),
        ({"teradata_values": "maybe"}, "Invalid value 'maybe'"),
        ({"runstartup": True}, "runstartup is not supported"),
    ],
)
def test_bad_parameters(connect, parameters, message):
    with pytest.raises(OperationalError, match=message):
        connect(**parameters)


def test_wrong_password(connect, cur, user):
    cur.execute(f"CREATE USER {user}_x AS PERM = 1e6, PASSWORD = secret")
    with pytest.raises(OperationalError, match=r"\[Error 8017\]"):
        connect(user=f"{user}_x", password="wrong")


def test_another_protocol_version_is_refused(connect, monkeypatch):
    monkeypatch.setattr(_logon, "PROTOCOL_VERSION", 99)
    with pytest.raises(OperationalError, match="protocol version 99"):
        connect()


def test_refusals_do_not_abort_the_process(connect, monkeypatch):
    locate, known = _logon._locate, []

    def locate_once(options):
        known[:] = known or [locate(options)]
        return known[0]

    monkeypatch.setattr(_logon, "_locate", locate_once)
    monkeypatch.setattr(_logon, "PROTOCOL_VERSION", 99)
    for _ in range(1000):
        with pytest.raises(OperationalError, match="protocol version 99"):
            connect()


def test_error_text(cur):
    with pytest.raises(OperationalError) as raised:
        cur.execute("DROP TABLE missing")
    layout = (
        r"\[Version [\d.]+\] \[Session \d+\] \[Teradata Database\] \[Error 3807\] Object '.*missing' does not exist."
    )
    assert re.fullmatch(layout, str(raised.value))


@pytest.mark.parametrize("codes", [3807, [3802, 3807]])
def test_ignore_errors(cur, codes):
    assert cur.execute("DROP TABLE missing", ignoreErrors=codes).fetchall() == []
    with pytest.raises(OperationalError, match=r"\[Error 370[67]\]"):
        cur.execute("DROP missing", ignoreErrors=codes)


def test_closed_connection(con, cur):
    con.close()
    con.close()
    with pytest.raises(OperationalError, match="closed"):
        cur.execute("SELECT 1")


def test_cancel_keeps_the_session(con, cur):
    con.cancel()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(cur.execute, ENDLESS)
        while not running.done():
            con.cancel()
            threading.Event().wait(0.02)
    assert "[Error 3110]" in str(running.exception())
    assert cur.execute("SELECT 1").fetchall() == [[1]]


def test_close_from_another_thread_ends_a_request(con, cur):
    threading.Timer(0.1, con.close).start()
    with pytest.raises(OperationalError):
        cur.execute(ENDLESS)


def test_a_signal_handler_can_interrupt(cur):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    with pytest.raises(KeyboardInterrupt):
        cur.execute(ENDLESS)
    signal.signal(signal.SIGALRM, previous)
    assert cur.execute("SELECT 1").fetchall() == [[1]]


def test_request_timeout(connect):
    cur = connect(request_timeout="1").cursor()
    with pytest.raises(OperationalError, match="timed out after 1 second"):
        cur.execute(ENDLESS)
    assert cur.execute("SELECT 1").fetchall() == [[1]]


def test_threads_share_a_connection(con):
    with ThreadPoolExecutor(4) as pool:
        echoes = pool.map(lambda n: con.cursor().execute("SELECT ?", [n]).fetchone()[0], range(40))
    assert list(echoes) == list(range(40))


def test_a_forked_process_is_refused_and_does_no_harm(cur):
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(OperationalError, match="forked"):
        pool.apply(teradatasql.connect, kwds={"host": "test"})
    assert cur.execute("SELECT 1").fetchall() == [[1]]


def test_a_killed_server_is_an_error_and_then_replaced(connect):
    cur = connect(host="doomed").cursor()
    cur.execute("CREATE TABLE t (a INT)").execute("INSERT INTO t (1)")
    status = subprocess.run(["terrarium", "status"], check=True, capture_output=True, text=True).stdout
    os.kill(int(re.search(r"doomed +running +(\d+)", status)[1]), signal.SIGKILL)
    with pytest.raises(OperationalError, match="was lost"):
        cur.execute(ENDLESS)
    assert connect(host="doomed").cursor().execute("SELECT a FROM t").fetchall() == [[1]]


def test_command_line(capsys):
    teradatasql.main(["version", "host=test,user=dbc,password=a,,b", "SELECT 1 AS a, 'x' AS b"])
    assert capsys.readouterr().out.splitlines()[1:] == ["a\tb", "1\tx", "Select: 1 row(s)"]
