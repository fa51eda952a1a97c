"""turnout serve and turnout worker"""

import errno
import os
import socket
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from typing import Annotated

import typer

from app.cli.processes import run_web, run_worker, supervise
from app.clock import system_clock
from app.errors import InputError
from app.settings import load_settings

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]


def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Web processes.")] = 1,
    worker: Annotated[bool, typer.Option(help="Also run the refit worker.")] = True,
) -> None:
    """Run the site, with the refit worker unless told otherwise."""
    from app.accounts.first_run import first_organizer_path
    from app.db import open_database

    settings = load_settings()
    database = open_database(settings.database_url)
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def announce() -> None:
        typer.echo(f"Serving on {address}")
        with closing(database), database.write() as connection:
            path = first_organizer_path(connection, system_clock())
        if path:
            typer.echo(f"Create the first organizer: {settings.public_url or address}{path}")

    run_site(host, port, workers, worker, announce)


def worker() -> None:
    """Run the refit worker alone."""
    from app.db import open_database

    open_database(load_settings().database_url).close()
    supervise({"worker": run_worker})


def run_site(
    host: str,
    port: int,
    workers: int = 1,
    worker: bool = True,
    on_listening: Callable[[], object] = lambda: None,
) -> None:
    """Serve the migrated database that the environment names, until told to stop."""
    with _listen(host, port) as listener, ExitStack() as cleanup:
        on_listening()
        if workers > 1:
            # Where prometheus_client adds up the counters of several processes.
            counters = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="turnout-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = counters
        # This process keeps the port, so requests wait for a restarted child rather than fail.
        web = {f"web {number + 1}": partial(run_web, listener) for number in range(workers)}
        supervise(web | {"worker": run_worker} if worker else web)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
