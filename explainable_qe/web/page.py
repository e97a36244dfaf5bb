"""The whole page, its /assess endpoint, and the settings it is served with."""

from pathlib import Path
from typing import Any

import gradio as gr
from gradio.events import api

from explainable_qe.core.errors import QEError
from explainable_qe.estimator import Estimator
from explainable_qe.web.inspect import build_inspect

_STATIC = Path(__file__).parent / "static"
_QUEUE_SIZE = 64
_HEADER = (
    '<header class="qe qe-masthead"><h1>explainable-qe</h1>'
    "<p>See where and why a machine translation is wrong, with no reference.</p></header>"
)


def build_page(estimator: Estimator) -> gr.Blocks:
    def assess(
        source: str,
        translation: str,
        source_language: str | None = None,
        target_language: str | None = None,
        lime: bool = False,
    ) -> dict[str, Any]:
        """Score a translation of a source, and find its errors."""
        try:
            return estimator.assess(
                source, translation, lime=lime, source_language=source_language, target_language=target_language
            ).to_dict()
        except QEError as error:
            raise gr.Error(str(error), print_exception=False) from error

    page = gr.Blocks(title="explainable-qe", analytics_enabled=False, delete_cache=(3600, 3600))
    with page:
        gr.HTML(_HEADER, apply_default_css=False)
        build_inspect(estimator)
        api(assess, api_name="assess", concurrency_limit=4)
    page.queue(api_open=False, max_size=_QUEUE_SIZE)
    return page


def launch(page: gr.Blocks, host: str | None = None, port: int | None = None, block: bool = True) -> str:
    """Serve the page and return its address. Without a host and port, Gradio's variables and then loopback apply."""
    # System fonts, so that no request leaves for a font host.
    theme = gr.themes.Base(
        primary_hue="blue",
        neutral_hue="stone",
        font=["system-ui", "sans-serif"],
        font_mono=["ui-monospace", "monospace"],
    )
    _, address, _ = page.launch(
        server_name=host,
        server_port=port,
        prevent_thread_lock=not block,
        theme=theme,
        css_paths=_STATIC / "page.css",
        head=f"<script>{(_STATIC / 'page.js').read_text(encoding='utf-8')}</script>",
        favicon_path=_STATIC / "icon.svg",
        footer_links=["api"],
        run_history=False,
        enable_monitoring=False,
        max_file_size=1,  # the page takes no files, but Gradio's upload route is always open
        ssr_mode=False,
    )
    return address
