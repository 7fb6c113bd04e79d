"""Uses the installed package as its first user would. Run it outside the checkout."""

import json
import subprocess
import time
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import dicecam
from dicecam.paths import bundled

assert "site-packages" in dicecam.__file__, f"{dicecam.__file__} is not an installed copy"
weights = sum(path.stat().st_size for path in bundled("models", "weights").iterdir())
assert weights < 15_000_000, f"the weights take {weights} bytes"

picture = bundled("samples", "renders", "go-first.jpg")
read = json.loads(subprocess.check_output(["dicecam", "read", picture, "--set", "go-first", "--json"]))
assert sorted(die["value"] for die in read["dice"]) == [2, 15, 19, 46], read

fetch = build_opener(ProxyHandler({})).open
with subprocess.Popen(
    ["dicecam", "demo", "--no-browser", "--port", "0"], stdout=subprocess.PIPE, text=True
) as demo:
    try:
        console, overlay = (demo.stdout.readline().split()[1] for _ in range(2))
        for page in (console, overlay):
            assert b"<script" in fetch(page, timeout=60).read(), page
        state = urljoin(console, "/api/state?" + overlay.split("?")[1])
        deadline = time.monotonic() + 60
        while b'"success"' not in fetch(state, timeout=60).read():
            assert time.monotonic() < deadline, "the demo announced no roll"
            time.sleep(0.5)
    finally:
        demo.terminate()
print("The installed package reads a picture, serves its pages and plays its demo.")
