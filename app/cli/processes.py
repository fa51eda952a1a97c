"""The service's processes: what each runs, and how they live and die together."""

import gc
import logging
import logging.config
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.process import BaseProcess

from app.logs import log_config
from app.settings import Settings, load_settings

GRACE_SECONDS = 5  # to finish the request or the fit in hand
_CHECK_SECONDS = 0.5

log = logging.getLogger(__name__)


def run_web(listener: socket.socket) -> None:
    """Serve the migrated database that the environment names, until told to stop."""
    settings, stop = _begin()
    import uvicorn

    from app.web.main import create_app

    config = uvicorn.Config(
        create_app(settings),
        log_config=None,
        access_log=False,  # it would hold addresses and private links
        ws="none",  # and so would the log of refused WebSockets
        proxy_headers=False,  # app.web.client reads them
        server_header=False,
        timeout_keep_alive=75,  # longer than a proxy's, so that it is the proxy that hangs up
        timeout_graceful_shutdown=GRACE_SECONDS - 1,
    )
    gc.freeze()  # or each full collection walks every imported module, while readers wait
    sys.setswitchinterval(0.0002)  # a report waits this long, many times over, on a busy site
    log.info("web started")
    if not stop.is_set():  # from here on, uvicorn hears the signals itself
        uvicorn.Server(config).run([listener])
    log.info("web stopped")


def run_worker() -> None:
    """Refit the migrated database that the environment names, until told to stop."""
    settings, stop = _begin()
    from app.db import Database
    from app.estimates.worker import Worker

    Worker(Database(settings.database_url), settings.model).run(stop)


def supervise(jobs: Mapping[str, Callable[[], None]]) -> None:
    """Run each job in a process, started again whenever it dies, until told to stop."""
    _, stop = _begin()
    running: dict[str, BaseProcess] = {}

    def start(name: str) -> None:
        process = multiprocessing.get_context("spawn").Process(target=jobs[name])
        process.start()
        running[name] = process

    try:
        for name in jobs:
            start(name)
        while not stop.wait(_CHECK_SECONDS):
            for name, process in running.items():
                if (code := process.exitcode) is not None:
                    log.error("process died", extra={"job": name, "exit_code": code})
                    with suppress(OSError):  # out of memory, perhaps: the others must go on
                        start(name)
    finally:
        deadline = time.monotonic() + GRACE_SECONDS
        for process in running.values():
            process.terminate()
        for process in running.values():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()


def _begin() -> tuple[Settings, threading.Event]:
    """Set up this process's logs, and an event that tells it to stop."""
    settings, stop = load_settings(), threading.Event()
    logging.config.dictConfig(log_config(settings.log_level))
    for name in (signal.SIGINT, signal.SIGTERM):
        # From a thread, because the signal may land while this one holds the event's lock.
        signal.signal(name, lambda *_: threading.Thread(target=stop.set).start())
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_stop_with, args=(parent,), daemon=True).start()
    return settings, stop


def _stop_with(parent: BaseProcess) -> None:
    """A parent that is killed outright cannot stop its children, so they watch it."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)
