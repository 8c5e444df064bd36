"""Limits on costly or noisy requests, counted in each process's memory."""

import ipaddress
import time

from django.conf import settings
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from .views import error_page


def client_address(request: HttpRequest) -> str | None:
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return None
    if address.version == 4:
        return str(address)
    # One household holds a whole IPv6 /64.
    return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False).network_address)


def exceeded(request: HttpRequest, action: str) -> bool:
    """Count this request, and say whether it is one too many."""
    allowed, seconds = settings.RATE_LIMITS[action]
    who = request.user.pk or client_address(request)
    key, counts = f"{action}:{who}:{int(time.time() // seconds)}", caches["limits"]
    counts.add(key, 0, timeout=2 * seconds)
    return counts.incr(key) > allowed


def advice() -> str:
    return _("That is a lot of requests in a short time. Wait a while and try again.")


def too_many(request: HttpRequest) -> HttpResponse:
    return error_page(429, _("Slow down"), advice(), request)
