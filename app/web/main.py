"""The web application."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from app.clock import Clock, system_clock
from app.db import Database
from app.settings import Settings, load_settings
from app.web import api, console, dashboard, form, operations, press, scorecard, setup
from app.web.echo import Echo
from app.web.guards import Guards
from app.web.problems import handle_errors
from app.web.site import Site


def create_app(settings: Settings | None = None, clock: Clock = system_clock) -> FastAPI:
    """The site, on a database that is already migrated."""
    settings = settings or load_settings()
    site = Site(settings, Database(settings.database_url), clock)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await asyncio.to_thread(site.board.poll)
        stop = threading.Event()
        watcher = threading.Thread(target=site.board.watch, args=(stop,), daemon=True)
        watcher.start()
        yield
        stop.set()
        await asyncio.to_thread(watcher.join, 2)
        site.database_threads.shutdown(wait=False, cancel_futures=True)
        site.database.close()

    app = FastAPI(
        title="Live turnout",
        version="1",
        lifespan=lifespan,
        openapi_url="/api/v1/openapi.json",
        # FastAPI's own documentation pages load scripts from another origin.
        docs_url=None,
        redoc_url=None,
        # Traces and logged validation errors would hold private links and reports.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.site = site
    for part in (api, dashboard, form, press, scorecard, operations, console, setup):
        app.include_router(part.router)
    handle_errors(app)
    app.add_middleware(Echo, site)
    app.add_middleware(Guards, settings)
    return app
