"""Sends HTTP requests to granted hosts. The host adds credentials and follows no redirects."""

from collections.abc import Mapping
from dataclasses import dataclass

from wit_world.imports import http

from ._host import call_host


@dataclass
class Response:
    """A response of any status."""

    status: int
    headers: list[http.Header]
    body: bytes

    @property
    def text(self) -> str:
        """The body, as UTF-8."""
        return self.body.decode()


def send(
    url: str,
    *,
    method: str = "GET",
    headers: Mapping[str, str] | None = None,
    body: str | bytes = b"",
) -> Response:
    """Makes one exchange, or raises a `HostError` that says why there was no response."""
    fields = [http.Header(name, value) for name, value in (headers or {}).items()]
    content = body.encode() if isinstance(body, str) else body
    response = call_host(http.send, http.Request(method, url, fields, content))
    return Response(response.status, response.headers, response.body)
