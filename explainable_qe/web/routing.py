"""What the page's own routes share. They serve the page, and are not a public interface."""

from collections.abc import AsyncIterator
from typing import Any

import gradio as gr
import regex
from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import Response
from gradio.context import LocalContext

from explainable_qe.formats.jsonl import encode
from explainable_qe.review.database import MissingError
from explainable_qe.review.job import ConflictError
from explainable_qe.utils.errors import QEError

PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_OPTION = regex.compile(r"(?<!\S)--([a-z]+(?:-[a-z]+)*)")
_PAIR_OPTIONS = regex.compile(r" \(-s and -t\)|Give the sources with -s[^.]*\.")


class JsonResponse(Response):
    """Unlike FastAPI's, it takes the lone surrogates that a user's text can hold."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return encode(content)


def in_page_terms(message: str) -> str:
    """A reader's message with the page's fields in place of the command line's options, which have the same names."""
    message = _PAIR_OPTIONS.sub(
        lambda found: "" if found[0][0] == " " else "Add the file that holds the other.", message
    )
    return _OPTION.sub(lambda found: f"“{found[1].replace('-', ' ').capitalize()}”", message)


def router(prefix: str) -> APIRouter:
    guarded = [Depends(_guard, scope="function")]
    return APIRouter(prefix=prefix, dependencies=guarded, include_in_schema=False, default_response_class=JsonResponse)


async def _guard(request: Request, response: Response) -> AsyncIterator[None]:
    """Gradio's login, ZeroGPU's visitor, and our errors as answers."""
    if request.app.auth is not None and await request.app.get_current_user(request) is None:
        raise HTTPException(401, "Reload the page, and log in again.")
    response.headers.update(PRIVATE)
    LocalContext.request.set(gr.Request(request))
    try:
        yield
    except QEError as error:
        status = 404 if isinstance(error, MissingError) else 409 if isinstance(error, ConflictError) else 400
        raise HTTPException(status, in_page_terms(str(error))) from error
    except OSError as error:
        raise HTTPException(507, f"{error.strerror}. What was saved is kept. Free some disk space.") from error
