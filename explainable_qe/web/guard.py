"""What is refused before Gradio or the jobs' routes see a request."""

from starlette.datastructures import URL, Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from explainable_qe.utils.limits import MEGABYTE
from explainable_qe.web.hosting import Hosting, is_loopback

JOBS = "/qe/jobs"
_BYTES_A_CHARACTER = 12  # as JSON escapes an emoji


class RequestGuard:
    def __init__(self, app: ASGIApp, hosting: Hosting) -> None:
        self.app, self.hosting = app, hosting

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        path, headers, limits = scope["path"], Headers(scope=scope), self.hosting.limits
        if JOBS in path and path.endswith("/files"):
            most, excess = limits.upload_mb * MEGABYTE, f"An upload may have {limits.upload_mb:g} MB. Split it up."
        else:
            most = MEGABYTE + 2 * _BYTES_A_CHARACTER * limits.characters
            excess = f"That is too much text: the limit is {limits.characters:,} characters a side."
        received, length = 0, headers.get("content-length", "")

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise HTTPException(413, excess)
            return message

        refusal = None
        if length.isdecimal() and int(length) > most:
            refusal = 413, excess
        elif "/gradio_api/upload" in path:
            refusal = 403, "Files go to the Review tab."
        elif "/qe/" in path and scope["method"] != "GET" and "x-explainable-qe" not in headers:
            refusal = 403, "Only the page itself may ask for this."  # another site cannot set a header unasked
        elif JOBS in path and not self.hosting.hosted and not _is_direct(scope, headers):
            refusal = 403, "These jobs are the machine owner's. Behind a proxy or a tunnel, serve with --hosted."
        if refusal:
            return await JSONResponse({"detail": refusal[1]}, refusal[0])(scope, receive, send)
        return await self.app(scope, counted, send)


def _is_direct(scope: Scope, headers: Headers) -> bool:
    """Whether the browser asked for this machine by a loopback name, from a page of this server."""
    forwarded = {"forwarded", "x-forwarded-for", "x-forwarded-host"} & set(headers)
    own_page = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    return is_loopback(URL(scope=scope).hostname or "") and own_page and not forwarded
