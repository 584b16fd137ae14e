"""Connection parameters."""

import fnmatch
import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ._errors import driver_error
from ._version import VERSION


def _flag(value: Any) -> bool:
    return {"true": True, "false": False}[str(value).lower()]


def _mode(value: Any) -> str:
    return {"DEFAULT": "", "TERA": "BTET", "ANSI": "ANSI"}[str(value).upper()]


_LOGON = ("user", "password", "account", "database")

# What the server's half of the driver acts on.
_SETTINGS: dict[str, Callable[[Any], Any]] = {
    "column_name": _flag,
    "column_type": _flag,
    "error_table_1_suffix": str,
    "error_table_2_suffix": str,
    "error_table_database": str,
    "fake_result_sets": _flag,
    "field_quote": str,
    "field_sep": str,
    "manage_error_tables": _flag,
    "request_timeout": int,
    "runstartup": _flag,
    "teradata_values": _flag,
}

# What concerns only Teradata's network protocol.
_IGNORED = """
    browser* code_append_file concurrent_* connect_* cop coplast dbs_port encryptdata error_query_* gateway_deadline
    govern http_* https_* jws_* lob_support local_catalog log logdata logmech logon_sequence_number logon_timeout
    max_message_body oauth_* oidc_* partition proxy_bypass_hosts reconnect_* redrive sessions sip_support sp_spl ssl*
""".split()  # noqa: SIM905


class Options(NamedTuple):
    host: str
    logon: dict[str, str]
    settings: dict[str, Any]


def parse(json_text: str | None, keywords: Mapping[str, Any]) -> Options:
    """Sort out the parameters of connect. Keywords win over the JSON object."""
    options = Options("", {"client": "teradatasql"}, {"version": VERSION})
    for name, value in {**_json_object(json_text), **keywords}.items():
        if value is None or value == "":
            continue
        if name == "host":
            options = options._replace(host=str(value))
        elif name in _LOGON:
            options.logon[name] = str(value)
        elif name == "tmode":
            options.logon["mode"] = _convert(_mode, name, value)
        elif name in _SETTINGS:
            options.settings[name] = _convert(_SETTINGS[name], name, value)
        elif not any(fnmatch.fnmatchcase(name, pattern) for pattern in _IGNORED):
            raise driver_error(f"The connection parameter {name} is not supported")
    return options


def _json_object(text: str | None) -> dict[str, Any]:
    try:
        parameters = json.loads(text or "{}")
    except (TypeError, ValueError) as error:
        raise driver_error(f"Unable to parse JSON connection parameters: {error}") from None
    if not isinstance(parameters, dict):
        raise driver_error("JSON connection parameters must be an object")
    return parameters


def _convert(convert: Callable[[Any], Any], name: str, value: Any) -> Any:
    try:
        return convert(value)
    except (KeyError, TypeError, ValueError):
        raise driver_error(f"Invalid value {value!r} for the connection parameter {name}") from None
