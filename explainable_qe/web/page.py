"""The whole page, its /assess endpoint, and the settings it is served with."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import gradio as gr
from gradio.events import api
from huggingface_hub.constants import ENDPOINT
from starlette.middleware import Middleware

from explainable_qe.annotation.marks import CATEGORIES
from explainable_qe.estimator import Estimator
from explainable_qe.formats.registry import input_titles
from explainable_qe.records import Segment
from explainable_qe.review.queue import MOST_LISTED
from explainable_qe.text.languages import known_languages
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import DOWNLOADS
from explainable_qe.views.sheet import STYLE
from explainable_qe.views.text import element
from explainable_qe.web import assets
from explainable_qe.web.backend import Backend
from explainable_qe.web.examples import EXAMPLES
from explainable_qe.web.guard import RequestGuard
from explainable_qe.web.hosting import Hosting, in_space, on_zero_gpu
from explainable_qe.web.inspect import Inspect
from explainable_qe.web.jobs import Jobs

_API_CALLS, _SLOW_API_CALLS = 24, 8  # at once. Those with LIME or a fix may not fill the places that verdicts need
_TABS_REMEMBERED = 500


def _masthead(hosting: Hosting) -> str:
    """It also carries what the scripts need to know of this server, so that they can draw at once."""
    settings = {
        "hosted": hosting.hosted,
        "limits": hosting.limits.model_dump() | {"listed": MOST_LISTED},
        "categories": CATEGORIES,
        "languages": sorted(known_languages().items(), key=lambda each: each[1]),
        "examples": EXAMPLES,
        "input_formats": input_titles(),
        "hub": ENDPOINT if in_space() else None,
        "zero_gpu": on_zero_gpu(),
    }
    return element(
        "header",
        "<h1>explainable-qe</h1><p>See where and why a machine translation is wrong, with no reference.</p>"
        + '<a class="qe-end" href="logout?all_session=false">Log out</a>' * bool(hosting.logins)
        + element("qe-loading"),
        class_="qe qe-masthead",
        data_settings=json.dumps(settings),
    )


class Server:
    """It can be launched before it is given an estimator to `use`."""

    def __init__(self, hosting: Hosting) -> None:
        # Even with monitoring off, Gradio tabulates its last 10,000 events after each new one.
        os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "100")
        os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", "1000000")
        self.page = gr.Blocks(title="explainable-qe", analytics_enabled=False, delete_cache=(3600, 3600))
        self.backend, self.hosting = Backend(self.page), hosting
        self.inspect, self.jobs = Inspect(self.backend, hosting.limits.queue), Jobs(self.backend, hosting)
        self.inspect.router.add_api_route("/loading", self.loading)
        self._slow_calls = threading.Semaphore(_SLOW_API_CALLS)
        with self.page:
            gr.HTML(_masthead(hosting), apply_default_css=False)
            with gr.Tabs(elem_id="qe-tabs"):
                for name in ("inspect", "review", "compare"):
                    with gr.Tab(name.capitalize(), elem_id=f"qe-{name}-tab", render_children=True):
                        gr.HTML(element(f"qe-{name}", class_="qe"), apply_default_css=False)
            api(self.assess, api_name="assess", concurrency_limit=_API_CALLS)
        self.page.queue(api_open=False, max_size=hosting.limits.queue)

    def use(self, estimator: Estimator) -> None:
        self.backend.use(estimator)
        self.jobs.scorer.run(self.backend.rows)

    def loading(self) -> Any:
        """What the models are ready for, and the bytes of those that are being downloaded."""
        return self.backend.readiness | {"downloads": dict(DOWNLOADS)}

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

    def launch(self, port: int | None = None) -> str:
        """Serve the page and return its address. Without a port, Gradio's variable applies."""
        # System fonts, so that no request leaves for a font host.
        theme = gr.themes.Base(
            primary_hue="blue",
            neutral_hue="stone",
            font=["system-ui", "sans-serif"],
            font_mono=["ui-monospace", "monospace"],
        )
        _, address, _ = self.page.launch(
            server_name=self.hosting.host,
            server_port=port,
            share=False,
            auth=self.hosting.logins or None,
            prevent_thread_lock=True,
            theme=theme,
            css_paths=[STYLE, *sorted(assets.STATIC.glob("*.css"))],
            head=assets.LOADER,
            favicon_path=assets.STATIC / "icon.svg",
            footer_links=["api"],
            run_history=False,
            enable_monitoring=False,
            state_session_capacity=_TABS_REMEMBERED,
            ssr_mode=False,
            app_kwargs={
                "routes": [*assets.ROUTES, *self.inspect.router.routes, *self.jobs.router.routes],
                "middleware": [Middleware(RequestGuard, self.hosting)],
                "openapi_url": None,  # FastAPI's own, which asks for no login
            },
        )
        return address

    def close(self) -> None:
        self.backend.close()
        self.page.close(verbose=False)
        self.jobs.scorer.stop()
