"""Posting to a Discord webhook from a background thread, so that no request ever waits for it."""

import json
import logging
import queue
import threading
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

log = logging.getLogger(__name__)

LONGEST = 2_000
TIMEOUT = 10
TRIES = 5
LONGEST_WAIT = 600
PAUSE = 2.0


class Webhook:
    def __init__(self, url: str) -> None:
        self.url = url
        self.gone = False
        self.waiting: queue.Queue[str] = queue.Queue(maxsize=200)
        threading.Thread(target=self._work, name="discord", daemon=True).start()

    def post(self, text: str) -> None:
        try:
            self.waiting.put_nowait(text)
        except queue.Full:
            log.warning("Discord is far behind, so a notice was dropped.")

    def _work(self) -> None:
        while True:
            self._deliver(self.waiting.get())
            self.waiting.task_done()

    def _deliver(self, text: str) -> None:
        for _ in range(TRIES):
            if self.gone or (wait := self._send(text)) is None:
                return
            time.sleep(wait)
        log.warning("Discord didn't take a notice after %s tries, so it was dropped.", TRIES)

    def _send(self, text: str) -> float | None:
        """Seconds to wait before another try, or None if there is to be none. The URL is never logged."""
        body = json.dumps({"content": text, "allowed_mentions": {"parse": []}}).encode()
        headers = {"Content-Type": "application/json", "User-Agent": "Hooligans"}
        try:
            urlopen(Request(self.url, body, headers), timeout=TIMEOUT).close()
        except HTTPError as error:
            with error:
                return self._refused(error)
        except (OSError, HTTPException, ValueError):
            return PAUSE
        return None

    def _refused(self, error: HTTPError) -> float | None:
        if error.code == 429:
            return _retry_after(error)
        if error.code >= 500:
            return PAUSE
        self.gone = error.code in (401, 404)
        advice = " No more are sent until HOOLIGANS_DISCORD_WEBHOOK is mended and the site restarted."
        log.warning("Discord refused a notice with status %s.%s", error.code, advice if self.gone else "")
        return None


def _retry_after(error: HTTPError) -> float:
    try:
        seconds = float(json.load(error)["retry_after"])
    except (ValueError, KeyError, TypeError, OSError, HTTPException):
        header = error.headers.get("Retry-After", "")
        seconds = float(header) if header.isdecimal() else PAUSE
    return min(seconds, LONGEST_WAIT) if seconds >= 0 else PAUSE


_webhooks: dict[str, Webhook] = {}
_lock = threading.Lock()


def webhook(url: str) -> Webhook:
    with _lock:
        if url not in _webhooks:
            _webhooks[url] = Webhook(url)
        return _webhooks[url]


def post(url: str, text: str) -> None:
    webhook(url).post(text)
