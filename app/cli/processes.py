"""The service's processes: what each runs, and how they live and die together."""

import logging
import logging.config
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING

from app.logs import log_config
from app.settings import load_settings

if TYPE_CHECKING:
    from fastapi import FastAPI

GRACE_SECONDS = 5  # to finish the request or the fit in hand

log = logging.getLogger(__name__)


def web_app() -> "FastAPI":
    """What each web process serves."""
    _stop_with_parent()
    from app.web.main import create_app

    return create_app()


def run_worker() -> None:
    """Refit the migrated database that the environment names, until told to stop."""
    stop = threading.Event()
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: stop.set())
    _stop_with_parent()
    from app.db import Database
    from app.estimates.worker import Worker

    settings = load_settings()
    logging.config.dictConfig(log_config(settings.log_level))
    Worker(Database(settings.database_url), settings.model).run(stop)


def _stop_with_parent() -> None:
    """A parent that is killed outright cannot stop its children, so they watch it."""

    def watch(parent: BaseProcess) -> None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(2 * GRACE_SECONDS)
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=(parent,), daemon=True).start()


@contextmanager
def supervised_worker() -> Iterator[None]:
    """A worker process, started again whenever it dies."""
    stop = threading.Event()

    def supervise() -> None:
        while True:
            process = multiprocessing.get_context("spawn").Process(target=run_worker)
            process.start()
            while not stop.wait(1) and process.is_alive():
                pass
            process.terminate()
            process.join(GRACE_SECONDS)
            process.kill()
            if stop.wait(0.5):  # Ctrl-C reaches the worker first
                return
            log.error("worker died; starting another", extra={"exit_code": process.exitcode})

    supervisor = threading.Thread(target=supervise)
    supervisor.start()
    try:
        yield
    finally:
        stop.set()
        supervisor.join()
