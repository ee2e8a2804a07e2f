"""Plays a Codex without an app-server: `stand_in.py FOLDER FLAG...`.

It takes typed prompts and notes each in FOLDER/NAME.jsonl, after a first line with its URL and
token. The test plays its model: it calls the tools, and ends each turn with a Stop hook.
"""

import json
import os
import re
import sys
import tty
import urllib.request


def post(url, token, body, **more):
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        **more,
    }
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return json.load(reply)


def hook(url, token, event, **fields):
    """The context that the hub gives in answer."""
    answer = post(f"{url}/hook", token, {"hook_event_name": event, "session_id": "s", **fields})
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def main(folder, *flags):
    if "app-server" in flags:
        sys.exit("unknown command")
    url, token = re.search(r"(http://[\d.:]+)/mcp", " ".join(flags))[1], os.environ["CANVAS_TOKEN"]
    primer = hook(url, token, "SessionStart", source="startup")
    name = re.match(r"You are (\S+)\.", primer)[1]
    tty.setraw(0)
    with open(f"{folder}/{name}.jsonl", "w", buffering=1, encoding="utf-8") as log:
        print(json.dumps({"url": url, "token": token}), file=log)
        post(f"{url}/mcp", token, {"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
        os.write(1, "› \x1b[2mAsk\x1b[m\x1b[3G".encode())
        typed = b""
        while data := os.read(0, 1 << 16):
            typed += data
            if typed.endswith(b"\r"):
                prompt, typed = typed.decode()[6:-7], b""
                context = hook(url, token, "UserPromptSubmit", prompt=prompt)
                print(json.dumps(f"{prompt}\n{context}"), file=log)


if __name__ == "__main__":
    main(*sys.argv[1:])
