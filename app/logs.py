"""Logs as one JSON object a line. None may hold an address, a report or a private link."""

import datetime as dt
import json
import logging

# What every record has; the rest came in through `extra`.
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message"}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": dt.datetime.fromtimestamp(record.created, dt.UTC).isoformat(
                "T", "milliseconds"
            ),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "event": record.getMessage().strip(),
        } | {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


def log_config(level: str) -> dict[str, object]:
    """For logging.config.dictConfig. Libraries speak only from warnings up."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": JsonFormatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {"app": {"level": level.upper()}},
    }


class Outage:
    """Logs the start and the end of the database's absence, not every attempt in between."""

    def __init__(self, log: logging.Logger) -> None:
        self._log = log
        self.ongoing = False

    def begin(self, error: Exception) -> None:
        if not self.ongoing:
            cause = repr(getattr(error, "orig", error))
            self._log.warning("database unavailable", extra={"cause": cause})
        self.ongoing = True

    def end(self) -> None:
        if self.ongoing:
            self._log.info("database available")
        self.ongoing = False
