"""Runs a script at the end of a page in headless Chromium; prints what it says."""

import html
import os
import pathlib
import re
import subprocess
import sys
import tempfile

page, script = (pathlib.Path(name).read_text() for name in sys.argv[1:])
harness = f"""<pre id="said"></pre><script>{{
const say = line => document.getElementById("said").append(line + "\\n");
{script}
}}</script>"""

with tempfile.TemporaryDirectory() as folder:
    driven = pathlib.Path(folder, "page.html")
    driven.write_text(page.replace("</body>", harness + "</body>"))
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={folder}/profile",
        "--dump-dom",
    ]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    shown = subprocess.run(
        ["chromium", *flags, driven.as_uri()],
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    ).stdout
print(html.unescape(re.search(r'<pre id="said">(.*?)</pre>', shown, re.S)[1]))
