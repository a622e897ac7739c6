"""Keys for a cluster that lasts one run."""

import ssl
from typing import Any

from distributed.security import Security


class RunSecurity(Security):
    """TLS that takes a peer's hanging up as the end of the stream, which is safe since Dask frames its messages.

    Otherwise OpenSSL answers with an alert, and Python 3.13+ blames the failure to send it on the scheduler's
    other connections.
    """

    def get_connection_args(self, role: str) -> dict[str, Any]:
        return _allowing_hang_ups(super().get_connection_args(role))

    def get_listen_args(self, role: str) -> dict[str, Any]:
        return _allowing_hang_ups(super().get_listen_args(role))


def _allowing_hang_ups(arguments: dict[str, Any]) -> dict[str, Any]:
    arguments["ssl_context"].options |= getattr(ssl, "OP_IGNORE_UNEXPECTED_EOF", 0)  # new in OpenSSL 3
    return arguments
