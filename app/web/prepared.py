"""Responses made once and served many times: compressed, with an ETag, fit for a CDN."""

import gzip
from hashlib import sha256

from fastapi import Request, Response

# Short, because readers poll and an update should reach them within ten seconds.
PUBLIC_CACHE = "public, max-age=1, stale-if-error=3600"


class Prepared:
    def __init__(
        self, body: bytes | str, media_type: str, headers: dict[str, str] | None = None
    ) -> None:
        self._body = body.encode() if isinstance(body, str) else body
        self._gzipped = gzip.compress(self._body, compresslevel=6, mtime=0)
        self._etag = f'W/"{sha256(self._body).hexdigest()[:20]}"'
        self._headers = {
            "content-type": media_type,
            "cache-control": PUBLIC_CACHE,
            "etag": self._etag,
            "vary": "Accept-Encoding",
        } | {name.lower(): value for name, value in (headers or {}).items()}
        self._gzip_headers = self._headers | {"content-encoding": "gzip"}

    def response(self, request: Request) -> Response:
        if self._etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=self._headers)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(self._gzipped, headers=self._gzip_headers)
        return Response(self._body, headers=self._headers)
