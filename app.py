"""Serves the page. GRADIO_SERVER_NAME and GRADIO_SERVER_PORT choose the address."""

import sys

from explainable_qe.cli import main

if __name__ == "__main__":
    sys.exit(main(["serve"]))
