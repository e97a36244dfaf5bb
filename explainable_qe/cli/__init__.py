"""The command line: options in, one call, results out. Commands import torch only once their input has passed."""

import argparse
import errno
import os
import sys
from collections.abc import Sequence

import explainable_qe as qe
from explainable_qe.cli import files, serve, training
from explainable_qe.cli.process import ignore_lost_messages
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import note

REFUSED, INTERRUPTED = 2, 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("explainable-qe", description=qe.__doc__)
    parser.add_argument("--version", action="version", version=qe.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for group in (serve, files, training):
        group.add_commands(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    ignore_lost_messages()
    options = build_parser().parse_args(arguments)
    try:
        return options.run(options) or 0
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except QEError as error:
        note(f"error: {error}")
    except OSError as error:
        remedy = " Free some space, and run the same command again." * (error.errno in (errno.ENOSPC, errno.EFBIG))
        note(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.{remedy}")
    except KeyboardInterrupt:
        return INTERRUPTED
    return REFUSED
