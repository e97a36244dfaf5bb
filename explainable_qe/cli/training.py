"""`train`, `tune`, `evaluate` and `synthesize`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from explainable_qe.cli.options import Commands, add_device, add_estimator, add_models, count, load, reference_samples
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import note
from explainable_qe.utils.storage import protect_inputs, write_json, write_text

if TYPE_CHECKING:
    from explainable_qe.training.recipe import DataSettings

_SETS = (
    "everyday", "length", "critical", "ntrex", "mqm", "mqm-critical", "bio-mqm", "wmt24", "eval4nlp", "mlqe-pe",
    "unseen", "catastrophic", "refresd", "reasons", "glosses",
)  # fmt: skip
_FIX_SETS = ("restorations", "fixes")
_TRIPLET_RECIPES = ("src-mt-ref", "bt-rt-tgt", "src-rt-ft", "src-mt1-mt2", "mvppe")
_DATA = "the folder that holds the public corpora"


def add_commands(commands: Commands) -> None:
    train = commands.add_parser("train", help="train one model; run it again to resume")
    train.add_argument("recipe", help="a TOML file, or the name of a shipped recipe")
    train.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model's folder")
    train.add_argument("--from", type=Path, dest="start", metavar="DIR", help="a trained model to go on from")
    train.set_defaults(run=_train)
    add_device(train)

    tune = commands.add_parser("tune", help="fit the ensemble's weights and thresholds on dev")
    tune.add_argument("recipe", nargs="?", default="ensemble", help="a TOML file that names the dev sets")
    tune.add_argument("--out", type=Path, metavar="DIR", help="for the ensemble (default: the one --models folder)")
    tune.add_argument("--preset", action="append", help="one to fit; may be repeated (default: all)")
    tune.set_defaults(run=_tune)
    add_models(tune)
    for parser in (train, tune):
        parser.add_argument("--data", type=Path, metavar="DIR", help=_DATA)
        parser.add_argument(
            "--file", type=Path, help="your triplets, scores or exported review, in place of the recipe's data"
        )

    evaluate = commands.add_parser("evaluate", help="measure accuracy, beside the published figures")
    evaluate.add_argument("--data", type=Path, required=True, metavar="DIR", help=_DATA)
    evaluate.add_argument("--split", choices=["dev", "test"], default="dev", help="default: %(default)s")
    evaluate.add_argument(
        "--sets", nargs="+", choices=[*_SETS, *_FIX_SETS], default=_SETS, help="default: all but restorations and fixes"
    )
    evaluate.add_argument("--rows", type=count, metavar="N", help="a seeded sample of each part (default: all)")
    evaluate.add_argument("--lime", action="store_true", help="explain transquest with LIME (slower)")
    evaluate.add_argument("--out", type=Path, metavar="PATH", help="write the page here, and its plots beside it")
    evaluate.add_argument("--json", type=Path, metavar="PATH", help="also write every figure to this file")
    evaluate.set_defaults(run=_evaluate)
    add_estimator(evaluate)

    making = commands.add_parser("synthesize", help="make training triplets with translation models")
    making.add_argument("recipe", choices=_TRIPLET_RECIPES)
    making.add_argument("-s", "--sources", type=Path, help="text in the source language, a sentence a line")
    making.add_argument("-t", "--targets", type=Path, help="text in the target language, for the first two recipes")
    making.add_argument("--source-language", required=True, metavar="xx")
    making.add_argument("--target-language", required=True, metavar="yy")
    making.add_argument("--out", type=Path, required=True, metavar="PATH", help="JSON Lines, for `train --file`")
    making.add_argument("--translator", metavar="DIR_OR_HUB_ID", help="default: facebook/m2m100_418M")
    making.add_argument("--back", metavar="DIR_OR_HUB_ID", help="into the source language (default: the translator)")
    making.add_argument("--weak", metavar="DIR_OR_HUB_ID", help="the worse system of src-mt1-mt2")
    making.add_argument("--source-weight", type=float, default=0.5, help="mvppe's, from 0 to 1 (default: %(default)s)")
    making.set_defaults(run=_synthesize)
    add_device(making)


def _own_data(options: argparse.Namespace, role: str) -> "DataSettings | None":
    from explainable_qe.training.recipe import DataSettings

    every_row = {"dev_rows": 10**9} if role == "dev_path" else {}
    return DataSettings.model_validate({"corpus": "file", role: options.file} | every_row) if options.file else None


def _train(options: argparse.Namespace) -> None:
    from explainable_qe.training.recipe import Recipe, read_recipe

    recipe = read_recipe(options.recipe, Recipe, _own_data(options, "path"))
    try:
        from explainable_qe.training.loop import train
    except ModuleNotFoundError as error:
        raise QEError(f"Training needs {error.name}. In the checkout, run: pip install '.[train]'") from error

    train(recipe, options.data, options.out, options.start, options.device)
    note(f"The best checkpoint is in {options.out}. Serve it with --models, or first fit its thresholds with `tune`.")


def _tune(options: argparse.Namespace) -> None:
    from explainable_qe.training.recipe import TuningRecipe, read_recipe

    recipe, folders = read_recipe(options.recipe, TuningRecipe, _own_data(options, "dev_path")), options.models or []
    out = options.out or (Path(folders[0]) if len(folders) == 1 else None)
    if not out or (out / "config.json").exists() or not (options.out or out.is_dir()):
        raise QEError("Give --out, a folder for the tuned ensemble.")

    from explainable_qe.training.tuning.tune import tune

    tune(recipe, options.data, folders, out, options.device, options.preset)
    note(f"Serve it with --models {out}.")


def _evaluate(options: argparse.Namespace) -> None:
    from explainable_qe.evaluation.calibration import reliability_svg
    from explainable_qe.evaluation.evaluate import evaluate
    from explainable_qe.evaluation.report import curves, format_report
    from explainable_qe.evaluation.sets import read_sets
    from explainable_qe.evaluation.summary import headlines, peers_svg

    sets = read_sets(options.data, options.sets, options.split, options.rows)
    evaluation = evaluate(load(options), sets, options.lime or bool(reference_samples(options)))
    if options.json:
        write_json(options.json, {"split": options.split} | evaluation)
    plot = options.out.with_suffix(".svg") if options.out and curves(evaluation) else None
    has_peers = any(each.peers for each in headlines(evaluation, options.split))
    chart = options.out.with_name(f"{options.out.stem}-peers.svg") if options.out and has_peers else None
    page = format_report(evaluation, options.split, _command(options), plot and plot.name, chart and chart.name)
    if plot:
        write_text(plot, reliability_svg(curves(evaluation)))
    if chart:
        write_text(chart, peers_svg(headlines(evaluation, options.split)))
    if options.out:
        write_text(options.out, page)
    else:
        print(page, end="")


def _command(options: argparse.Namespace) -> str:
    """The one that makes the same report, without this machine's paths."""
    flags = {
        f"--preset {options.preset}": options.preset != "default",
        f"--sets {' '.join(options.sets)}": options.sets != _SETS,
        f"--rows {options.rows}": options.rows,
        "--lime": options.lime,
        f"--lime-samples {reference_samples(options)}": reference_samples(options),
        f"--out {options.out and options.out.name}": options.out,
    }
    return " ".join([f"explainable-qe evaluate --data data --split {options.split}", *filter(flags.get, flags)])


def _synthesize(options: argparse.Namespace) -> None:
    if not 0 <= options.source_weight <= 1:
        raise QEError("--source-weight goes from 0 to 1.")
    protect_inputs(options.out, [options.sources, options.targets])

    from explainable_qe.training.translation.triplets import Synthesis, synthesize

    languages = options.source_language, options.target_language
    job = Synthesis(options.recipe, languages, options.translator, options.back, options.weak, options.source_weight)
    synthesize(job, options.sources, options.targets, options.out, options.device)
