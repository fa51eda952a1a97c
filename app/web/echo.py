"""Repeating a public response for the rest of its second, without routing the request again.

Nearly all traffic is readers polling a few addresses, and routing costs more than answering.
"""

from collections.abc import Hashable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.web.site import Site

_MOST_RESPONSES = 200
# All that a public response may depend on, besides its URL.
_VARYING = frozenset((b"host", b"accept-encoding", b"accept-language", b"if-none-match"))


class Echo:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._moment: Hashable = None
        self._responses: dict[Hashable, tuple[Message, Message]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "GET":
            await self._app(scope, receive, send)
            return
        moment = self._site.board.edition, int(self._site.clock().timestamp())
        if moment != self._moment:
            self._moment, self._responses = moment, {}
        responses = self._responses
        headers = [header for header in scope["headers"] if header[0] in _VARYING]
        key = scope["scheme"], scope["path"], scope["query_string"], *headers
        if key in responses:
            for message in responses[key]:
                await send(dict(message))
            return

        start: Message | None = None

        async def send_and_keep(message: Message) -> None:
            nonlocal start
            if start and not message.get("more_body") and len(responses) < _MOST_RESPONSES:
                responses[key] = start, message
            start = dict(message) if _starts_public_response(message) else None
            await send(message)

        await self._app(scope, receive, send_and_keep)


def _starts_public_response(message: Message) -> bool:
    if message.get("status") not in (200, 304):
        return False
    headers: dict[bytes, bytes] = dict(message["headers"])
    return headers.get(b"cache-control", b"").startswith(b"public") and b"set-cookie" not in headers
