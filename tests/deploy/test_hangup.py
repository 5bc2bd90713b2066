"""Closing the terminal stops every worker, unless the server was started with `nohup`."""

import signal
from pathlib import Path

import psutil

from tests.servers import COMMAND, running


def ignores_hangup(process):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    ignored = next(int(line.split()[1], 16) for line in lines if line.startswith("SigIgn"))
    return bool(ignored >> (signal.SIGHUP - 1) & 1)


def test_a_hangup_stops_the_server_and_its_workers():
    with running("serve", "--workers", "2") as server:
        workers = psutil.Process(server.process.pid).children()
        server.process.send_signal(signal.SIGHUP)
        assert server.process.wait(30) == 0
    assert len(workers) >= 2
    assert not [each for each in workers if each.is_running() and each.net_connections()]


def test_under_nohup_they_all_ignore_it():
    with running("serve", "--workers", "2", command=("nohup", *COMMAND)) as server:
        parent = psutil.Process(server.process.pid)
        assert all(map(ignores_hangup, [parent, *parent.children()]))
