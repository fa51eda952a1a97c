import json
import os
import signal
import socket

import httpx

from app.estimates.lease import last_heartbeat
from tests.faults.deployment import PATIENCE
from tests.service import wait_until


def kill_in_mid_fit(site):
    pid = site.pid("worker")

    def caught_fitting():
        os.kill(pid, signal.SIGSTOP)
        if site.events("refitting", "refitted")[-1]["event"] == "refitting":
            return True
        os.kill(pid, signal.SIGCONT)
        return False

    wait_until(caught_fitting, PATIENCE)
    os.kill(pid, signal.SIGKILL)
    return pid


def port_is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def test_a_killed_web_process_is_replaced(go_live, postgresql_url):
    _, site, voters = go_live(postgresql_url)
    killed = site.pid("web")
    os.kill(killed, signal.SIGKILL)
    voters.audit(site)
    assert site.pid("web") != killed
    assert [event["job"] for event in site.events("process died")] == ["web 1"]


def test_a_worker_killed_in_mid_fit_leaves_the_last_estimate_up_and_is_replaced(
    go_live, postgresql_url
):
    deployment, site, voters = go_live(postgresql_url)
    killed = kill_in_mid_fit(site)
    assert deployment.estimate(site)["total"]
    voters.audit(site)
    assert site.pid("worker") != killed


def test_a_killed_supervisor_leaves_no_orphan_in_the_way_of_the_next(go_live, sqlite_url):
    deployment, site, voters = go_live(sqlite_url)
    port = httpx.URL(site.url).port
    site.process.kill()
    wait_until(lambda: site.events("worker stopped") and port_is_free(port), PATIENCE)
    voters.audit(deployment.serve(port=port))


def test_shutdown_is_clean_and_the_logs_are_json_with_no_address(go_live, postgresql_url):
    deployment, site, voters = go_live(postgresql_url, "--workers", 2, metrics_token="a-token")
    wait_until(lambda: len(site.events("web started")) == 2, PATIENCE)
    port = httpx.URL(site.url).port
    with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
        connection.sendall(b"not HTTP\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 400")
    deployment.client.get(f"{site.url}/v/a-private-link")
    voters.audit(site)
    metrics = deployment.client.get(
        f"{site.url}/metrics", headers={"authorization": "Bearer a-token"}
    )
    stored = voters.statuses.count(201)
    assert f'turnout_submissions_total{{outcome="stored"}} {stored}.0' in metrics.text

    assert site.stop() == 0
    assert port_is_free(port)
    assert len(site.events("web stopped", "worker stopped")) == 3
    with deployment.database.read() as connection:
        assert last_heartbeat(connection) is None  # so the next worker need not wait for it
    assert all(json.loads(line)["level"] != "error" for line in site.log().splitlines())
    for private in ("198.18.", "127.0.0.1", "a-private-link"):
        assert private not in site.log()
