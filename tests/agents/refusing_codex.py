"""Runs Codex as a version would behave whose app-server lets only its TUI start turns."""

import json
import os
import subprocess
import sys
import threading
import time

from websockets.sync.client import unix_connect
from websockets.sync.server import unix_serve


def serve(arguments):
    at = arguments.index("--listen") + 1
    outer = arguments[at].removeprefix("unix://")
    inner = os.path.join(os.path.dirname(outer), "inner.sock")
    subprocess.Popen(["codex", *arguments[:at], f"unix://{inner}", *arguments[at + 1 :]])
    while not os.path.exists(inner):
        time.sleep(0.02)

    def join(client):
        with unix_connect(inner, max_size=None, compression=None) as server:
            threading.Thread(target=lambda: list(map(client.send, server)), daemon=True).start()
            for frame in client:
                call = json.loads(frame)
                if call.get("method") == "turn/start" and str(call["id"]).startswith("canvas"):
                    client.send(json.dumps({"id": call["id"], "error": {"message": "no"}}))
                else:
                    server.send(frame)

    unix_serve(join, outer, max_size=None).serve_forever()


if __name__ == "__main__":
    if "--listen" in sys.argv:
        serve(sys.argv[1:])
    else:
        os.execvp("codex", ["codex", *sys.argv[1:]])
