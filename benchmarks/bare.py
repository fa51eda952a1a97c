"""FastAPI routes that do the least they can, for benchmarks.throughput to compare with."""

import os
from functools import cache
from pathlib import Path
from uuid import uuid4

from fastapi import FastAPI, Response
from sqlalchemy import Column, Integer, MetaData, Table, Text

from app.db import Database

app = FastAPI()
database = Database(os.environ["TURNOUT_DATABASE_URL"])
rows = Table(
    "bare", MetaData(), Column("id", Integer, primary_key=True), Column("key", Text, unique=True)
)
with database.write() as connection:
    rows.create(connection)
add_row = rows.insert()


@cache
def saved(name: str) -> bytes:
    return Path(os.environ["TMPDIR"], name).read_bytes()


@app.get("/{name}")
async def same_bytes(name: str) -> Response:
    return Response(saved(name), headers={"content-encoding": "gzip"})


@app.post("/")
def single_insert() -> Response:
    with database.write() as connection:
        connection.execute(add_row, {"key": uuid4().hex})
    return Response(status_code=201)
