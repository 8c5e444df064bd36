from django.conf import settings
from django.http import HttpRequest


def absolute(path: str, request: HttpRequest | None = None) -> str:
    """An address that works from outside the site: in a post, a message or an invitation."""
    if request and not settings.PUBLIC_URL:
        return request.build_absolute_uri(path)
    return f"{settings.PUBLIC_URL or settings.LISTENING_AT}{path}"
