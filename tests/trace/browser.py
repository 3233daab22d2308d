"""A headless Chromium, driven over its DevTools pipe. It needs no package and opens no port."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

KEY_CODES = {" ": 32, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}


class Page:
    def __init__(self, commands: int, replies: int) -> None:
        self.commands, self.replies, self.unread, self.calls = commands, replies, b"", 0
        self.session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            if not (more := os.read(self.replies, 1 << 16)):
                raise EOFError("the browser has ended")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        self.events += [message] if "method" in message else []
        return message

    def call(self, method: str, **params: Any) -> dict[str, Any]:
        self.calls += 1
        os.write(
            self.commands,
            json.dumps({"id": self.calls, "method": method, "params": params, **self.session}).encode() + b"\0",
        )
        while (message := self.receive()).get("id") != self.calls:
            pass
        return dict(message["result"])

    def open(self, url: str) -> None:
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self.receive()

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def press(self, key: str, shift: bool = False, repeats: int = 0) -> None:
        """Presses a key, and holds it for so many repeats."""
        event = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key], "modifiers": 8 * shift}
        for repeat in range(repeats + 1):
            self.call(
                "Input.dispatchKeyEvent",
                type="keyDown",
                text=key if len(key) == 1 else "",
                autoRepeat=repeat > 0,
                **event,
            )
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def click(self, selector: str, at: tuple[float, float] | None = None) -> None:
        """Clicks so many pixels from the top left of an element, or in its middle."""
        box = self.evaluate(f"""(node => (node.scrollIntoView({{block: "center"}}), node.getBoundingClientRect().toJSON()))
            (document.querySelector({selector!r}))""")
        across, down = at or (box["width"] / 2, box["height"] / 2)
        for kind in ("mousePressed", "mouseReleased"):
            self.call(
                "Input.dispatchMouseEvent",
                type=kind,
                button="left",
                clickCount=1,
                x=box["x"] + across,
                y=box["y"] + down,
            )


@contextmanager
def launch() -> Iterator[Page]:
    program = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    )
    (their_commands, commands), (replies, their_replies) = os.pipe(), os.pipe()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--remote-debugging-pipe",
            f"--user-data-dir={profile}",
        ]
        # As root, it does not start with its sandbox.
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        # The pipe must be descriptors 3 and 4.
        browser = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags],
            stdin=their_commands,
            stdout=their_replies,
        )
        os.close(their_commands)
        os.close(their_replies)
        try:
            yield Page(commands, replies)
        finally:
            browser.terminate()
            browser.wait()
