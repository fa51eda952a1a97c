import os
import re
import signal
import subprocess
import sys

import httpx

from tests.postgres import free_port
from tests.service import wait_until


def test_the_demo_opens_mid_morning_and_ends_on_its_scorecard(tmp_path):
    real, port = tmp_path / "real.db", free_port()
    demo = subprocess.Popen(
        [sys.executable, "-m", "app.cli", "demo", "--port", str(port), "--minutes", "0.1"],
        cwd=tmp_path,
        env=os.environ | {"TURNOUT_DATABASE_URL": f"sqlite:///{real}", "TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        greeting = "".join(demo.stdout.readline() for _ in range(5))
        assert re.search(r"name: demo  password: \S{12,}", greeting)
        dashboard = re.search(r"Dashboard +(\S+)", greeting)[1]
        api = dashboard.replace("/e/", "/api/v1/elections/")
        with httpx.Client(trust_env=False, timeout=60) as client:
            first = client.get(f"{api}/estimate").json()
            assert first["simulated"]
            assert first["total"]["so_far"]["estimate"] > 0
            typed = {"ward": 1, "precinct": 1, "time": "08:00", "number": 31}
            assert client.post(f"{api}/submissions", json=typed).status_code == 201

            scorecard = re.search(r"http\S+", demo.stdout.readline())[0]
            wait_until(lambda: client.get(f"{api}/estimate").json()["reports"]["received"] == 701)
            wait_until(lambda: "Our estimate" in client.get(scorecard).text)
    finally:
        demo.send_signal(signal.SIGINT)
        demo.communicate(timeout=60)
    assert demo.returncode == 0
    assert list(tmp_path.iterdir()) == []
