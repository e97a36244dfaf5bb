"""The one training loop."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from transformers import get_linear_schedule_with_warmup

from explainable_qe.core.errors import QEError
from explainable_qe.core.progress import note, track
from explainable_qe.core.storage import replacing
from explainable_qe.neural.batching import by_tokens
from explainable_qe.neural.encoder import Encoder
from explainable_qe.neural.hardware import choose_device, training_precision
from explainable_qe.neural.settings import ModelSettings
from explainable_qe.neural.weights import WEIGHTS, ModelConfig, read_config, read_tensors, write_model
from explainable_qe.training.adapter import adapted_network
from explainable_qe.training.datasets import prepare
from explainable_qe.training.examples import Group
from explainable_qe.training.objectives import batch_loss
from explainable_qe.training.recipe import Recipe, TrainingSettings
from explainable_qe.training.validation import dev_scores

CHECKPOINT = "checkpoint.pt"
CHECKPOINT_STEPS = 50


@contextmanager
def _without_denormals() -> Iterator[None]:
    """GELU's gradient is full of them, and a CPU is several times slower on each."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def train(
    recipe: Recipe, data: Path, out: Path, start: Path | None = None, device: str | None = None
) -> dict[str, float]:
    """Train a model into `out`, and return the dev scores of the best checkpoint, which is the one kept.

    `start` is a trained model to go on from. After a kill, the same call resumes and ends with the same weights.
    """
    settings = recipe.training
    saved = _read_checkpoint(out, recipe, start)
    earlier_runs = saved["earlier_runs"] if saved else _earlier_runs(start, recipe.model)
    hardware = choose_device(device)
    mixed = "bf16" if training_precision(hardware) == torch.bfloat16 else "no"
    accelerator = Accelerator(cpu=hardware.type == "cpu", mixed_precision=mixed, device_placement=False)
    if accelerator.num_processes > 1:
        raise QEError("Training runs in one process. Start it without `accelerate launch`.")

    groups, dev = prepare(recipe, data, hardware)
    encoder = Encoder(recipe.model.encoder, hardware)
    batches = _plan_batches(groups, encoder, settings)
    checks = {round(len(batches) * (check + 1) / settings.dev_checks) for check in range(settings.dev_checks)}

    set_seed(settings.seed)
    network = adapted_network(recipe.model, encoder)
    trained = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), settings.learning_rate, betas=(0.9, 0.98), fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, int(settings.warmup * len(batches)), len(batches))
    model, optimizer = accelerator.prepare(network, optimizer)

    def keep_if_best(step: int, best: dict[str, float]) -> dict[str, float]:
        scores = dev_scores(model, encoder, dev, settings.batch_tokens)
        note(f"step {step}: " + ", ".join(f"{name} {value:.3f}" for name, value in scores.items()))
        if best and fmean(scores.values()) <= fmean(best.values()):
            return best
        run = recipe.model_dump(mode="json", exclude={"model", "helpers"}, exclude_none=True)
        run |= {"examples": sum(map(len, groups)), "step": step, "steps": len(batches), "dev": scores}
        write_model(out, ModelConfig(model=recipe.model, runs=[*earlier_runs, run]), trained)
        return scores

    done, best = 0, dict[str, float]()
    if saved:
        network.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        schedule.load_state_dict(saved["schedule"])
        done, best = saved["step"], saved["best"]
        note(f"Resuming at step {done} of {len(batches)}.")
    elif start:
        network.load_state_dict(read_tensors(start), strict=False)
        best = keep_if_best(0, best)  # so that going on never ends with a worse model

    def save_checkpoint(step: int) -> None:
        state = {"weights": trained, "optimizer": optimizer.state_dict(), "schedule": schedule.state_dict()}
        with replacing(out / CHECKPOINT) as partial:
            torch.save(
                state | {"step": step, "best": best, "recipe": recipe.model_dump(), "earlier_runs": earlier_runs},
                partial,
            )

    save_checkpoint(done)
    for step, batch in enumerate(track(batches[done:], "Training", len(batches), done), done + 1):
        layout = encoder.tokenizer.lay_out([example.pair for group in batch for example in group], hardware)
        accelerator.backward(batch_loss(model(encoder.encode(layout)), batch, encoder.tokenizer, settings))
        accelerator.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step in checks:
            best = keep_if_best(step, best)
        if step in checks or step % CHECKPOINT_STEPS == 0:
            save_checkpoint(step)
    (out / CHECKPOINT).unlink()
    return best


def _plan_batches(groups: list[Group], encoder: Encoder, settings: TrainingSettings) -> list[list[Group]]:
    """Every batch of the run. There is no dropout, so the seed and the step are all the randomness to resume."""
    sized = [(group, [encoder.tokenizer.size(example.pair) for example in group]) for group in groups]
    fitting = [(group, sum(sizes)) for group, sizes in sized if max(sizes) <= encoder.window]
    if not fitting:
        raise QEError(f"No training pair fits the encoder's {encoder.window} tokens. Check the recipe's data.")
    if len(fitting) < len(groups):
        note(f"Left out {len(groups) - len(fitting)} rows longer than the encoder's {encoder.window} tokens.")
    shuffler = random.Random(settings.seed)
    order = [item for _ in range(settings.epochs) for item in shuffler.sample(fitting, len(fitting))]
    return [[group for group, _ in batch] for batch in by_tokens(order, lambda item: item[1], settings.batch_tokens)]


def _read_checkpoint(out: Path, recipe: Recipe, start: Path | None) -> dict[str, Any] | None:
    if not (out / CHECKPOINT).exists():
        if (out / WEIGHTS).exists() and not (start and start.resolve() == out.resolve()):
            raise QEError(f"{out} already holds a trained model. Choose another --out, or go on with --from {out}.")
        return None
    saved: dict[str, Any] = torch.load(out / CHECKPOINT, map_location="cpu")
    if saved["recipe"] != recipe.model_dump():
        raise QEError(
            f"{out} holds an unfinished run of another recipe. Resume with that one, or choose another --out."
        )
    return saved


def _earlier_runs(start: Path | None, settings: ModelSettings) -> list[dict[str, Any]]:
    if not start:
        return []
    config = read_config(start)
    if config.model != settings:
        raise QEError(f"The recipe's [model] differs from that of {start}. Copy it from the config.json there.")
    return config.runs
