"""Serving behind a reverse proxy, at the address that users see."""

from urllib.parse import unquote, urlsplit

from pydantic import HttpUrl
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send


class PublicAddress:
    """Links, cookies and the check of `Origin` then follow the setting, and no request's headers."""

    def __init__(self, app: ASGIApp, address: HttpUrl) -> None:
        self.app = app
        self._address = urlsplit(str(address))
        self._root = unquote(self._address.path).rstrip("/")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            MutableHeaders(scope=scope)["host"] = self._address.netloc
            scope["scheme"], scope["root_path"] = self._address.scheme, self._root
            # Some proxies take the sub-path off, and a health check never had it.
            if not f"{scope['path']}/".startswith(f"{self._root}/"):
                scope["path"] = self._root + scope["path"]
        await self.app(scope, receive, send)


def route_path(scope: Scope) -> str:
    """Without the sub-path."""
    return str(scope["path"]).removeprefix(scope.get("root_path", ""))
