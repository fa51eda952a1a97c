"""The nginx configuration that ships, with only its ports and paths changed."""

import os
import re
import shutil
import ssl
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest

from app.accounts.organizers import create_organizer
from tests.faults.deployment import PATIENCE
from tests.postgres import free_port
from tests.service import wait_until

SHIPPED = Path(__file__).parents[2] / "deploy/nginx.conf"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
SELF_SIGNED = (
    "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    " -subj /CN=turnout -addext subjectAltName=IP:127.0.0.1"
)


def behind_nginx(deployment, site):
    """nginx, and a client of it whose address is 127.0.0.2."""
    folder, port = deployment.folder, free_port()
    folder.chmod(0o755)  # under root, nginx's workers run as nobody
    subprocess.run(SELF_SIGNED.split(), cwd=folder, check=True, capture_output=True)
    shipped = re.sub(r"listen \[::\].*", "", SHIPPED.read_text())
    for old, new in {
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": site.url.removeprefix("http://"),
        "/etc/letsencrypt/live/turnout.example": folder,
        "/var/cache": folder,
    }.items():
        shipped = shipped.replace(old, str(new))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; error_log stderr; events {{}}"
        f"http {{ access_log {folder}/access.log; {scratch}\n{shipped} }}"
    )
    nginx = deployment.start(NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr")
    trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
    transport = httpx.HTTPTransport(verify=trust, local_address="127.0.0.2")
    client = httpx.Client(base_url=f"https://127.0.0.1:{port}", transport=transport, timeout=60)

    def answers():
        with suppress(httpx.TransportError):
            return client.get("/healthz").is_success

    wait_until(answers, PATIENCE)
    return nginx, deployment.enter_context(closing(client))


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_the_site_works_behind_nginx_with_tls_and_caching(deploy, sqlite_url, town):
    deployment = deploy(sqlite_url, trusted_proxies="127.0.0.1", metrics_token="a-token")
    site = deployment.open(town.election, town.reports).serve()
    received = deployment.published(site)["reports"]["received"]
    nginx, client = behind_nginx(deployment, site)
    home, estimate = f"/e/{town.election.slug}", f"{deployment.api}/estimate"

    for path in (home, estimate):
        wait_until(lambda path=path: client.get(path).headers["x-cache"] == "HIT")
    assert client.get(home, headers={"accept-language": "es"}).headers["content-language"] == "es"
    assert len({client.get(f"{home}/report").text for _ in range(2)}) == 2
    feed = client.get(f"{home}/feed.atom", headers={"host": "forged.example"})
    assert f"https://turnout.example{home}" in feed.text
    assert client.get("/metrics", headers={"authorization": "Bearer a-token"}).status_code == 404

    statuses = [
        client.post(
            f"{deployment.api}/submissions",
            json={"ward": 2, "precinct": 3, "time": "09:00", "number": 57},
            headers={"x-forwarded-for": forged},
        ).status_code
        for forged in ("192.0.2.1", "192.0.2.2")
    ]
    assert statuses == [201, 200]
    wait_until(lambda: client.get(estimate).json()["reports"]["received"] > received, PATIENCE)

    organizer = {"name": "Organizer", "password": "a password for tests"}
    with deployment.database.write() as connection:
        create_organizer(connection, *organizer.values())
    assert "Secure" in client.post("/sign-in", data=organizer).headers["set-cookie"]
    assert client.get(f"/console{home}").status_code == 200
    client.cookies.clear()
    assert client.get(f"/console{home}").is_redirect

    site.kill()
    wait_until(lambda: client.get(estimate).headers["x-cache"] == "STALE")
    assert client.get(estimate).json()["total"]
    assert "127.0.0.2" not in nginx.log() + (deployment.folder / "access.log").read_text()
