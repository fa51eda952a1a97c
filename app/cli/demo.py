"""turnout demo"""

import os
import socket
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from app.cli.serve import run_site

_HOST = "127.0.0.1"
_USUAL_PORT = 8000
_ORGANIZER = "demo"


def demo(
    folder: Annotated[
        Path | None, typer.Argument(help="An election folder; without one, a simulated city.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default 8000, or any if that is taken.")
    ] = None,
    minutes: Annotated[float, typer.Option(min=0.05, max=1440, help="How long the day takes.")] = 5,
) -> None:
    """Replay an election day at speed through the real service, on a throwaway database."""
    from app.accounts.organizers import create_organizer
    from app.accounts.passwords import random_password
    from app.clock import system_clock
    from app.db import open_database
    from app.replay.demo import demo_script, open_mid_morning, play_through_api, wait_for_site

    script, password = demo_script(folder, system_clock().date()), random_password()
    site, stop = (_HOST, port or _free_port()), threading.Event()
    origin = "http://{}:{}".format(*site)
    dashboard = f"{origin}/e/{script.election.slug}"
    with tempfile.TemporaryDirectory(prefix="turnout-demo-") as scratch:
        # The site and its worker read the environment, where a real database may be named.
        for name in [name for name in os.environ if name.upper().startswith("TURNOUT_")]:
            del os.environ[name]
        os.environ["TURNOUT_LOG_LEVEL"] = "warning"
        url = os.environ["TURNOUT_DATABASE_URL"] = f"sqlite:///{Path(scratch, 'demo.db')}"
        database = open_database(url)
        with database.write() as connection:
            create_organizer(connection, _ORGANIZER, password)
        listing, rest = open_mid_morning(database, script, minutes * 60)

        def replay() -> None:
            wait_for_site(site, stop)
            typer.echo(
                f"{listing.setup.name}: the day takes about {minutes:g} minutes.\n"
                f"  Dashboard   {dashboard}\n"
                f"  Voter form  {dashboard}/report\n"
                f"  Organizer   {origin}/console/  name: {_ORGANIZER}  password: {password}\n"
                "Ctrl-C stops the demo and throws its database away."
            )
            play_through_api(database, listing, rest, site, stop)
            if not stop.is_set() and script.results is not None:
                typer.echo(f"The polls have closed. How close was it? {dashboard}/scorecard")

        # Only once the port is ours: a real site there must never be sent the replay's reports.
        player = threading.Thread(target=replay, daemon=True)
        try:
            run_site(*site, on_listening=player.start)
        finally:
            stop.set()
            database.close()


def _free_port() -> int:
    with suppress(OSError), socket.create_server((_HOST, _USUAL_PORT)):
        return _USUAL_PORT
    with socket.create_server((_HOST, 0)) as probe:
        return int(probe.getsockname()[1])
