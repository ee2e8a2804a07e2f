"""The command that Codex runs for a hook: `post_hook.py URL TOKEN_VARIABLE`.

It runs with no site packages, and prints the hub's answer to the JSON on its input.
"""

import os
import sys
import urllib.request

if __name__ == "__main__":
    url, variable = sys.argv[1:]
    headers = {"Authorization": f"Bearer {os.environ[variable]}"}
    request = urllib.request.Request(url, sys.stdin.buffer.read(), headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        sys.stdout.buffer.write(reply.read())
