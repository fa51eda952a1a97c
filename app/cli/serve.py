"""turnout serve and turnout worker"""

import logging
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Annotated

import typer

from app.settings import load_settings

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]


def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Web processes.")] = 1,
    worker: Annotated[bool, typer.Option(help="Also run the refit worker.")] = True,
) -> None:
    """Run the site, with the refit worker unless told otherwise."""
    from app.db import open_database

    open_database(load_settings().database_url).close()
    typer.echo(f"Serving on http://{host}:{port}")
    run_site(host, port, workers, worker)


def run_site(host: str, port: int, workers: int = 1, worker: bool = True) -> None:
    """Serve the migrated database that the environment names, until told to stop."""
    import uvicorn

    # uvicorn raises the signal again once it has stopped; this lets the worker be stopped too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with _worker_process() if worker else nullcontext():
        uvicorn.run(
            "app.web.main:create_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            log_level="warning",
            access_log=False,  # it would hold addresses and private links
            proxy_headers=False,  # client_address reads them
            server_header=False,
            timeout_graceful_shutdown=5,
        )


@contextmanager
def _worker_process() -> Iterator[None]:
    process = subprocess.Popen([sys.executable, "-P", "-m", "app.cli", "worker"])
    try:
        yield
    finally:
        process.terminate()
        process.wait()


def worker() -> None:
    """Run the refit worker alone."""
    from app.db import open_database
    from app.estimates.worker import Worker

    logging.basicConfig(level=logging.WARNING)
    settings, stop = load_settings(), threading.Event()
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: stop.set())
    Worker(open_database(settings.database_url), settings.model).run(stop)
