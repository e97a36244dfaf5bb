"""`serve`."""

import argparse
from contextlib import closing
from importlib import import_module

from explainable_qe.cli.options import Commands, add_estimator, load


def add_commands(commands: Commands) -> None:
    serve = commands.add_parser("serve", help="serve the page and the /assess endpoint")
    serve.add_argument("--host", help="default: 127.0.0.1")
    serve.add_argument("--port", type=int, help="default: the first free one from 7860")
    serve.add_argument(
        "--hosted", action="store_true", help="for strangers; on by itself in a Space or beyond loopback"
    )
    add_estimator(serve)
    serve.set_defaults(run=_serve)


def _serve(options: argparse.Namespace) -> None:
    from explainable_qe.web.hosting import Hosting, on_zero_gpu

    hosting = Hosting.read(options.host, options.hosted)
    options.max_characters = options.max_characters or hosting.limits.characters
    hosting = hosting._replace(limits=hosting.limits.model_copy(update={"characters": options.max_characters}))
    if on_zero_gpu():
        import_module("spaces")  # before torch, which it patches

    from explainable_qe.web.page import Server

    with closing(Server(hosting)) as server:
        if on_zero_gpu():  # it takes over the weights at the launch
            server.use(load(options))
            server.launch(options.port)
        else:  # the page is up at once, and shows how the download goes
            server.launch(options.port)
            server.use(load(options))
        server.page.block_thread()
