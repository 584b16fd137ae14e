"""Finding a warehouse's server, and logging on to it."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

from ._errors import OperationalError, driver_error
from ._options import Options
from ._wire import PROTOCOL_VERSION, Channel, ConnectionLost, Json

# How often a logon may meet a server that is just leaving.
_ATTEMPTS = 5


def log_on(options: Options) -> Channel:
    for _ in range(_ATTEMPTS - 1):
        try:
            return _log_on_once(options)
        except ConnectionLost:
            continue
    return _log_on_once(options)


def _log_on_once(options: Options) -> Channel:
    location = _locate(options)
    channel = Channel(location)
    message = {"kind": "logon", "version": PROTOCOL_VERSION, "logon": location["logon"], "driver": options.settings}
    try:
        channel.session = channel.wait(channel.send(message)).header["info"]["number"]
    except BaseException as error:
        if isinstance(error, OperationalError):
            channel.await_end()
        channel.close()
        encrypted = options.logon.get("password", "").startswith("ENCRYPTED_PASSWORD(")
        if encrypted and "[Error 8017]" in str(error):
            raise OperationalError(f"{error} ENCRYPTED_PASSWORD is not supported.") from None
        raise
    return channel


def _locate(options: Options) -> Json:
    """Ask terrarium where a TDPID's server is, which it starts if need be, and what logon to send there."""
    program = shutil.which("terrarium", path=os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")]))
    if not program:
        raise driver_error("The terrarium command is not on PATH. This module is Terrarium's, and needs it")
    command = [program, "locate", "--json", "--", options.host]
    located = subprocess.run(
        command, input=json.dumps(options.logon), capture_output=True, encoding="utf-8", check=False
    )
    if located.returncode:
        raise driver_error(located.stderr.strip())
    print(located.stderr, end="", file=sys.stderr)
    location: Json = json.loads(located.stdout)
    return location
