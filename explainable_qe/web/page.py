"""The whole page, its /assess endpoint, and the settings it is served with."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.events import api
from starlette.middleware import Middleware

from explainable_qe.estimator import Estimator
from explainable_qe.records import Segment
from explainable_qe.utils.errors import QEError
from explainable_qe.views.sheet import STYLE
from explainable_qe.web.backend import Backend
from explainable_qe.web.guard import RequestGuard
from explainable_qe.web.hosting import Hosting
from explainable_qe.web.inspect import build_inspect
from explainable_qe.web.jobs import Jobs

_STATIC = Path(__file__).parent / "static"
_SCRIPTS = ("inspect.js", "common.js", "upload.js", "outbox.js", "segment.js", "review.js", "compare.js")
_API_CALLS, _SLOW_API_CALLS = 24, 8  # at once. Those with LIME or a fix may not fill the places that verdicts need
_TABS_REMEMBERED = 500
_HEADER = (
    '<header class="qe qe-masthead"><h1>explainable-qe</h1>'
    "<p>See where and why a machine translation is wrong, with no reference.</p></header>"
)


class Server:
    def __init__(self, estimator: Estimator, hosting: Hosting) -> None:
        self.backend, self.hosting = Backend(estimator), hosting
        self.jobs, self._slow_calls = Jobs(self.backend, hosting), threading.Semaphore(_SLOW_API_CALLS)
        # Even with monitoring off, Gradio tabulates its last 10,000 events after each new one.
        os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "100")
        os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", "1000000")
        self.page = gr.Blocks(title="explainable-qe", analytics_enabled=False, delete_cache=(3600, 3600))
        with self.page:
            gr.HTML(_HEADER, apply_default_css=False)
            with gr.Tabs(elem_id="qe-tabs"):
                with gr.Tab("Inspect", elem_id="qe-inspect"):
                    build_inspect(self.backend)
                for name in ("review", "compare"):
                    with gr.Tab(name.capitalize(), elem_id=f"qe-{name}-tab"):
                        gr.HTML(f'<qe-{name} class="qe"></qe-{name}>', apply_default_css=False)
            api(self.assess, api_name="assess", concurrency_limit=_API_CALLS)
        self.page.queue(api_open=False, max_size=hosting.limits.queue)

    def assess(
        self,
        source: str,
        translation: str,
        source_language: str | None = None,
        target_language: str | None = None,
        lime: bool = False,
        fix: bool = False,
    ) -> dict[str, Any]:
        """Score a translation of a source, and find its errors."""
        segment = Segment(source, translation, "1", source_language, target_language)
        try:
            with self._slow_call() if lime or fix else nullcontext():
                return self.backend.assess(segment, lime, fix).to_dict()
        except QEError as error:
            raise gr.Error(str(error), print_exception=False) from error

    @contextmanager
    def _slow_call(self) -> Iterator[None]:
        if not self._slow_calls.acquire(blocking=False):
            raise QEError("The server is busy with other explanations. Try again in a moment.")
        try:
            yield
        finally:
            self._slow_calls.release()

    def launch(self, port: int | None = None, block: bool = True) -> str:
        """Serve the page and return its address. Without a port, Gradio's variable applies."""
        # System fonts, so that no request leaves for a font host.
        theme = gr.themes.Base(
            primary_hue="blue",
            neutral_hue="stone",
            font=["system-ui", "sans-serif"],
            font_mono=["ui-monospace", "monospace"],
        )
        script = "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in _SCRIPTS)
        _, address, _ = self.page.launch(
            server_name=self.hosting.host,
            server_port=port,
            share=False,
            auth=self.hosting.logins or None,
            prevent_thread_lock=not block,
            theme=theme,
            css_paths=[STYLE, _STATIC / "page.css", _STATIC / "review.css"],
            head=f"<script>(() => {{{script}}})();</script>",
            favicon_path=_STATIC / "icon.svg",
            footer_links=["api"],
            run_history=False,
            enable_monitoring=False,
            state_session_capacity=_TABS_REMEMBERED,
            ssr_mode=False,
            app_kwargs={"routes": self.jobs.router.routes, "middleware": [Middleware(RequestGuard, self.hosting)]},
        )
        return address

    def close(self) -> None:
        self.page.close()
        self.jobs.scorer.stop()
