"""What every request and response passes through: its scheme, a size limit, security headers."""

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.settings import Settings
from app.web.client import came_by_https

PUBLIC_BODY_BYTES = 16 * 1024
CONSOLE_BODY_BYTES = 64 * 1024 * 1024

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors {}"
)
# A route that sets one of these itself keeps its own.
_DEFAULT_HEADERS = (
    (b"content-security-policy", CONTENT_SECURITY_POLICY.format("'none'").encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
)


class Guards:
    """Plain ASGI: Starlette's BaseHTTPMiddleware would cost readers most of their speed."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        if came_by_https(scope, self._settings):
            scope["scheme"] = "https"
        limit = CONSOLE_BODY_BYTES if scope["path"].startswith("/console/") else PUBLIC_BODY_BYTES
        received = 0

        async def limited_receive() -> Message:
            nonlocal received
            declared = int(dict(scope["headers"]).get(b"content-length", 0))
            if declared <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise HTTPException(413, f"The request is over the limit of {limit // 1024:,} KB.")

        async def guarded_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = dict(message["headers"])
                defaults = (header for header in _DEFAULT_HEADERS if header[0] not in own)
                message["headers"] = [*message["headers"], *defaults]
            await send(message)

        await self._app(scope, limited_receive, guarded_send)
