"""Settings, read from TURNOUT_* environment variables."""

from enum import StrEnum
from ipaddress import ip_network
from typing import Annotated, Literal

from pydantic import Field, IPvAnyNetwork, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from app.errors import InputError


class Model(StrEnum):
    STANDARD = "standard"
    CLASSIC = "classic"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TURNOUT_", env_ignore_empty=True, frozen=True)

    database_url: str = "sqlite:///turnout.db"
    model: Model = Model.STANDARD
    # The site's address as the public sees it, for QR codes, feeds and share links.
    public_url: str = Field(default="", pattern=r"^(https?://[^/\s]+)?$")
    trusted_proxies: Annotated[tuple[IPvAnyNetwork, ...], NoDecode] = (
        ip_network("127.0.0.0/8"),
        ip_network("::1"),
    )
    # In one election. It bounds storage; what bounds an address's influence is its allowance.
    reports_per_address: PositiveInt = 50_000
    metrics_token: SecretStr = SecretStr("")
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("public_url", "log_level", mode="before")
    @classmethod
    def _tidy(cls, value: str) -> str:
        return value.strip().lower().removesuffix("/")

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"TURNOUT_{str(one['loc'][0]).upper()}: {one['msg']}" for one in error.errors())
        raise InputError("; ".join(faults)) from None
