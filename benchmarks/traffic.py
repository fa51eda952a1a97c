"""Requests sent on a schedule, whether or not the earlier ones have been answered.

wrk sends only as fast as it is answered, which hides a stall from its percentiles.
"""

import asyncio
import re
import time
from collections.abc import Iterable
from dataclasses import dataclass

from app.elections.election import Election
from app.reports.report import Report
from benchmarks.city import address, submission

MOST_CONNECTIONS = 400
_LENGTH = re.compile(rb"content-length: (\d+)")
_HEADERS = "HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n"


@dataclass(frozen=True, slots=True)
class Answer:
    status: int  # 0 if the connection failed
    due: float
    answered: float


def get(path: str) -> bytes:
    return f"GET {path} {_HEADERS}\r\n".encode()


def post(election: Election, report: Report, row: int) -> bytes:
    body = submission(election, report)
    return (
        f"POST /api/v1/elections/{election.slug}/submissions {_HEADERS}"
        f"X-Forwarded-For: {address(row)}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    ).encode() + body


class Client:
    def __init__(self, url: str) -> None:
        self._port = int(url.rpartition(":")[2])
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self._room = asyncio.Semaphore(MOST_CONNECTIONS)

    async def exchange(self, request: bytes) -> tuple[int, bytes]:
        async with self._room:
            while self._idle and self._idle[-1][0].at_eof():
                self._idle.pop()[1].close()  # the site hung up on it for being idle
            try:
                reader, writer = (
                    self._idle.pop()
                    if self._idle
                    else await asyncio.open_connection("127.0.0.1", self._port)
                )
                writer.write(request)
                head = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(_LENGTH.search(head)[1]))
            except (OSError, EOFError):
                return 0, b""
            self._idle.append((reader, writer))
            return int(head[9:12]), body

    async def send_all(self, schedule: Iterable[tuple[float, bytes]]) -> list[Answer]:
        """Send each request so many seconds from now."""
        answers, began = [], time.perf_counter()

        async def send(request: bytes, due: float) -> None:
            status, _ = await self.exchange(request)
            answers.append(Answer(status, due, time.perf_counter()))

        async with asyncio.TaskGroup() as sending:
            for delay, request in schedule:
                if (wait := began + delay - time.perf_counter()) > 0:
                    await asyncio.sleep(max(wait, 0.002))
                sending.create_task(send(request, min(began + delay, time.perf_counter())))
        return answers

    def close(self) -> None:
        for _, writer in self._idle:
            writer.close()
