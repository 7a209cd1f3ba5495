"""Runs jobs on the real HyperQueue. It listens on every address, so this needs a network of its own.

usage: unshare --map-root-user --net --uts cluster.py package JOB... | command JOB
"""

import fcntl
import itertools
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import time
import tomllib
from datetime import datetime
from pathlib import Path


def enter_loopback():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "this is no network of its own"
    set_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_flags, struct.pack("16sH22x", b"lo", up))
    socket.sethostname("localhost")


def with_package(*files):
    """The package has no reader of job files, and its workers have no cards."""
    from hyperqueue import Job, LocalCluster
    from hyperqueue.cluster import WorkerConfig
    from hyperqueue.ffi.protocol import ResourceRequest

    with LocalCluster(str(Path("server").absolute()), WorkerConfig(cores=2)) as cluster:
        client = cluster.client()
        for file in files:
            job, tasks = Job(), []
            for task in tomllib.loads(Path(file).read_text())["task"]:
                requests = [request["resources"] for request in task["request"]]
                resources = [ResourceRequest(cpus=own.pop("cpus"), resources=own) for own in requests]
                options = {key: task[key] for key in ("env", "cwd", "stdout", "stderr", "crash_limit")}
                deps = [tasks[at] for at in task.get("deps", [])]
                tasks.append(job.program(task["command"], deps=deps, resources=resources, **options))
            client.wait_for_jobs([client.submit(job)])


def hq(*words):
    return json.loads(subprocess.check_output(["hq", "--output-mode=json", *words]) or "null")


def until(condition):
    deadline = time.monotonic() + 600
    while not (found := condition()):
        assert time.monotonic() < deadline, "nothing happened"
        time.sleep(0.1)
    return found


def start_worker(card):
    """With room for a second task, which must not get the same card."""
    options = ["--cpus=2", "--detect-resources=none", f"--hostname=card{card}"]
    if card is None:
        return subprocess.Popen(["hq", "worker", "start", *options])
    printed = subprocess.check_output(["olympus", "hq", "worker", "--board=u50", f"--cards={card}"], text=True)
    script = f"echo $$ >card{card}.pid; exec {printed.strip()} {' '.join(options)}"
    simulator = ["olympus", "sim", "system.yaml", "--board=u50", "-o", f"card{card}", "--run", "--"]
    return subprocess.Popen([*simulator, "sh", "-c", script])


def with_command(file):
    os.environ["HQ_SERVER_DIR"] = str(Path("server").absolute())
    started = [subprocess.Popen(["hq", "server", "start", "--host=127.0.0.1"])]
    try:
        until(lambda: Path("server/hq-current/access.json").exists())
        started += [start_worker(card) for card in (0, 1, None)]
        until(lambda: len(hq("worker", "list")) == 3)
        names = {worker["id"]: worker["configuration"]["hostname"] for worker in hq("worker", "list")}
        job = str(hq("job", "submit-file", file)["id"])

        def tasks():
            return hq("task", "list", job)[job]

        def on_card(task):
            return "kernel" in (Path(file).parent / f"logs/{task['id']}.out").read_text()

        def victims():
            own = [task for task in tasks() if names.get(task.get("worker")) == "card1"]
            has_used_card = any(task["state"] == "finished" and on_card(task) for task in own)
            return has_used_card and [task["id"] for task in own if task["state"] == "running"]

        interrupted = until(victims)
        os.kill(int(Path("card1.pid").read_text()), signal.SIGKILL)
        subprocess.run(["hq", "job", "wait", job], check=True, timeout=600)

        places = {}
        for task in tasks()[:-1]:
            times = [datetime.fromisoformat(task[key]) for key in ("started_at", "finished_at")]
            places.setdefault(names[task["worker"]] if on_card(task) else "cpu", []).append(times)
        assert set(places) == {"card0", "card1", "cpu"}, places
        for card in ("card0", "card1"):
            assert all(first[1] <= second[0] for first, second in itertools.pairwise(sorted(places[card]))), card
        moved = [task["id"] for task in tasks() if task["id"] in interrupted and names[task["worker"]] != "card1"]
        print({place: len(times) for place, times in places.items()}, "ran again:", moved)
    finally:
        subprocess.run(["hq", "server", "stop"], check=False)
        for process in started:
            try:
                process.wait(60)
            except subprocess.TimeoutExpired:
                process.kill()


enter_loopback()
{"package": with_package, "command": with_command}[sys.argv[1]](*sys.argv[2:])
