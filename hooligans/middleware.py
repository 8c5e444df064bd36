import ipaddress
import logging
import socket
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.request import split_domain_port
from django.utils.translation import gettext as _

from .views import error_page

log = logging.getLogger(__name__)
GetResponse = Callable[[HttpRequest], HttpResponse]


def behind_proxy(get_response: GetResponse) -> GetResponse:
    """Settle the scheme and the client's address. Forwarded headers count only from a declared proxy."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # The app itself speaks plain HTTP, so a public https address implies that something did the TLS.
        scheme = "https" if settings.HTTPS else "http"
        if settings.PROXIES:
            forwarded = request.META.get("HTTP_X_FORWARDED_PROTO", "").split(",")[0].strip()
            scheme = forwarded if forwarded in ("http", "https") else scheme
            # Each proxy appends the address that it saw. Anything further left is the client's own claim.
            hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
            if _is_address(client := hops[-min(settings.PROXIES, len(hops))].strip()):
                request.META["REMOTE_ADDR"] = client
        request.META["wsgi.url_scheme"] = scheme
        return get_response(request)

    return middleware


def known_host(get_response: GetResponse) -> GetResponse:
    """Answer a wrong host name with one line of advice instead of a bare 400."""
    this_machine = socket.gethostname().lower()

    def is_known(request: HttpRequest) -> bool:
        try:
            name = split_domain_port(request.get_host())[0]
        except DisallowedHost:
            return False
        if "*" not in settings.ALLOWED_HOSTS:
            return True
        # On every interface with no public address: a home network, reached by number or machine name.
        return name in ("localhost", this_machine, f"{this_machine}.local") or _is_address(name.strip("[]"))

    def middleware(request: HttpRequest) -> HttpResponse:
        if is_known(request):
            return get_response(request)
        advice = (
            f"This site doesn't answer to the host name {request.META.get('HTTP_HOST', '')[:100]!r}. "
            "Set HOOLIGANS_URL to the address that people use, then restart."
        )
        log.warning(advice)
        return HttpResponseBadRequest(advice + "\n", content_type="text/plain; charset=utf-8")

    return middleware


def bounded_body(get_response: GetResponse) -> GetResponse:
    """Django spools uploads of any size to disk, so refuse a huge one before it is read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return error_page(413, _("Too large"), _("That is larger than the limit of 5 MB."))
        return get_response(request)

    return middleware


def _is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True
