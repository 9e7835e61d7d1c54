import itertools
import random
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import httpx

from app.access import NAME_COOKIE, TOKEN_COOKIE
from app.tabs.review.api import PATH
from benchmarks.harness import REPOSITORY
from engine.reviews.records import Judgement
from engine.reviews.store import Store
from tests.app.tabs.review.server import TOKEN
from tests.engine.reviews.stores import BEDROOM, POOL, add_photos

WRITERS, KILLS = 5, 20


def write_until_stopped(url, name, photos, acknowledged, progress, stop):
    with httpx.Client(base_url=url, cookies={NAME_COOKIE: name, TOKEN_COOKIE: quote(TOKEN)}, timeout=120) as client:
        for count in itertools.count():
            photo, note = photos[count % len(photos)], f"{name} {count}"
            try:
                response = client.post(f"/photos/{photo}/judge", json={"answers": POOL, "note": note})
            except httpx.TransportError:
                if stop.is_set():
                    return
                continue
            acknowledged[response.raise_for_status().json()["id"]] = (photo, name, note)
            progress.set()


def test_sigkill_loses_no_acknowledged_judgement(store):
    photos, acknowledged, chance = add_photos(store, [BEDROOM] * 50), {}, random.Random(0)
    progress, stop = threading.Event(), threading.Event()
    # The test holds the socket, so writers wait in its backlog and meet each new server at full speed.
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}{PATH}"
    command = [sys.executable, "-m", "tests.app.tabs.review.server", store.root, str(listener.fileno())]
    with ThreadPoolExecutor(WRITERS) as pool, listener:
        writers = [
            pool.submit(write_until_stopped, url, f"writer{number}", photos, acknowledged, progress, stop)
            for number in range(WRITERS)
        ]
        try:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            with subprocess.Popen(command, cwd=REPOSITORY, pass_fds=[listener.fileno()], **pipes) as killer:
                for _ in range(KILLS):
                    time.sleep(0.1)  # the last server's answers are all in
                    progress.clear()
                    assert progress.wait(timeout=120)
                    time.sleep(chance.uniform(0, 0.2))
                    print(file=killer.stdin, flush=True)
                    assert int(killer.stdout.readline()) == -signal.SIGKILL
                killer.communicate()
        finally:
            stop.set()
    for writer in writers:
        writer.result()

    survivor = Store(store.root)
    saved = {j.id: (j.photo, j.annotator, j.note) for dossier in survivor.dossiers() for j in dossier.live(Judgement)}
    print(f"{len(acknowledged)} acknowledged, {len(saved)} saved")
    assert len({name for _, name, _ in acknowledged.values()}) == WRITERS
    assert acknowledged.items() <= saved.items()
    assert not survivor.journal.damaged
