"""The one training loop."""

import io
import os
import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import reduce, set_seed
from transformers import get_linear_schedule_with_warmup

from explainable_qe.corpora.examples import Group
from explainable_qe.modeling.batching import by_tokens
from explainable_qe.modeling.editing.editor import Editor
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.hardware import choose_device, training_precision
from explainable_qe.modeling.settings import ModelSettings
from explainable_qe.modeling.storage.weights import WEIGHTS, ModelConfig, read_config, read_tensors, write_model
from explainable_qe.training.adapter import adapted_network
from explainable_qe.training.datasets import Sources
from explainable_qe.training.objectives import batch_loss
from explainable_qe.training.recipe import Recipe, TrainingSettings
from explainable_qe.training.translation.imitation import Imitation
from explainable_qe.training.validation import dev_scores
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import note, track
from explainable_qe.utils.storage import replacing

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
    recipe: Recipe, data: Path | None, out: Path, start: Path | None = None, device: str | None = None
) -> dict[str, float]:
    """Train a model into `out`, and return the dev scores of the best checkpoint, which is the one kept.

    `start` is a trained model to go on from. After a kill, the same call resumes and ends with the same weights.
    """
    settings = recipe.training
    identity = recipe.model_dump(mode="json") | {"processes": os.environ.get("WORLD_SIZE", "1")}
    saved = _read_checkpoint(out, identity, start)
    earlier_runs = saved["earlier_runs"] if saved else _earlier_runs(start, recipe.model)
    hardware = choose_device(device)
    processes = PartialState(cpu=hardware.type == "cpu")
    autocast = torch.autocast(hardware.type, torch.bfloat16, enabled=training_precision(hardware) == torch.bfloat16)
    sources = Sources(data, recipe.helpers, hardware)
    groups, dev = sources.prepare(recipe)
    encoder = sources.encoder(recipe.model.encoder)
    del sources  # and its helper models
    batches = _plan_batches(groups, encoder, settings, processes)
    checks = {round(len(batches) * (check + 1) / settings.dev_checks) for check in range(settings.dev_checks)}

    set_seed(settings.seed)
    network = adapted_network(recipe.model, encoder)
    trained = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), settings.learning_rate, betas=(0.9, 0.98), fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, int(settings.warmup * len(batches)), len(batches))
    imitation = Imitation(Editor(encoder, network)) if any(group[0].imitate for group in groups) else None

    def loss(step: int, batch: list[Group]) -> torch.Tensor:
        terms = []
        if tagged := [group for group in batch if not group[0].imitate]:
            layout = encoder.tokenizer.lay_out([example.pair for group in tagged for example in group], hardware)
            terms.append(batch_loss(network(encoder.encode(layout)), tagged, recipe))
        if imitation and (sound := [group[0] for group in batch if group[0].imitate]):
            terms.append(imitation.loss(sound, random.Random(f"{settings.seed} {step}")))
        return torch.stack(terms).sum()

    def keep_if_best(step: int, best: dict[str, float]) -> dict[str, float]:
        with autocast:
            scores = dev_scores(network, encoder, dev, settings.batch_tokens)
        if not processes.is_main_process:
            return scores
        note(f"step {step}: " + ", ".join(f"{name} {value:.3f}" for name, value in scores.items()))
        if best and fmean(scores.values()) <= fmean(best.values()):
            return best
        run = describe(recipe)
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
        if not processes.is_main_process:
            return
        state = {"weights": trained, "optimizer": optimizer.state_dict(), "schedule": schedule.state_dict()}
        with replacing(out / CHECKPOINT) as partial:
            content = io.BytesIO()  # writing to a full disk itself, torch would not say that it is full
            torch.save(state | {"step": step, "best": best, "recipe": identity, "earlier_runs": earlier_runs}, content)
            partial.write_bytes(content.getbuffer())

    save_checkpoint(done)
    for step, batch in enumerate(track(batches[done:], "Training", len(batches), done), done + 1):
        with autocast:
            value = loss(step, batch)
        value.backward()
        if processes.num_processes > 1:
            _average_gradients(list(trained.values()))
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step in checks:
            best = keep_if_best(step, best)
        if step in checks or step % CHECKPOINT_STEPS == 0:
            save_checkpoint(step)
    if processes.is_main_process:
        (out / CHECKPOINT).unlink()
    processes.destroy_process_group()
    return best


def describe(recipe: Recipe) -> dict[str, Any]:
    """For config.json, which travels with the model: a user's files go by their names alone."""
    data = [each.model_dump(mode="json", exclude_defaults=True) for each in recipe.data]
    for each in data:
        each |= {key: Path(each[key]).name for key in ("path", "dev_path") if key in each}
    return {"data": data, "training": recipe.training.model_dump()}


def _average_gradients(parameters: list[torch.nn.Parameter]) -> None:
    """By hand, since a step runs the network several times and leaves some heads unused, which DDP cannot follow."""
    own = [torch.zeros_like(each) if each.grad is None else each.grad for each in parameters]
    mean = reduce(torch.cat([gradient.flatten() for gradient in own]), "mean")
    for parameter, gradient in zip(parameters, mean.split([each.numel() for each in parameters]), strict=True):
        parameter.grad = gradient.view_as(parameter)


def _plan_batches(
    groups: list[Group], encoder: Encoder, settings: TrainingSettings, processes: PartialState
) -> list[list[Group]]:
    """This process's batch for each step. With no dropout, the seed and the step are all that a resumed run needs."""
    sized = [(group, [encoder.tokenizer.size(example.pair) for example in group]) for group in groups]
    fitting = [(group, sum(sizes)) for group, sizes in sized if max(sizes) <= encoder.window]
    if not fitting:
        raise QEError(f"No training pair fits the encoder's {encoder.window} tokens. Check the recipe's data.")
    if len(fitting) < len(groups):
        note(f"Left out {len(groups) - len(fitting)} rows longer than the encoder's {encoder.window} tokens.")
    shuffler = random.Random(settings.seed)
    order = [item for _ in range(settings.epochs) for item in shuffler.sample(fitting, len(fitting))]
    batches = [[group for group, _ in batch] for batch in by_tokens(order, lambda item: item[1], settings.batch_tokens)]
    count = processes.num_processes  # the last step wraps round, so that every process has one
    return [batches[(first + processes.process_index) % len(batches)] for first in range(0, len(batches), count)]


def _read_checkpoint(out: Path, identity: dict[str, Any], start: Path | None) -> dict[str, Any] | None:
    if not (out / CHECKPOINT).exists():
        if (out / WEIGHTS).exists() and not (start and start.resolve() == out.resolve()):
            raise QEError(f"{out} already holds a trained model. Choose another --out, or go on with --from {out}.")
        return None
    try:
        saved: dict[str, Any] = torch.load(out / CHECKPOINT, map_location="cpu")
    except Exception as error:  # torch raises its own, zipfile's and pickle's
        raise QEError(f"{out / CHECKPOINT} is damaged. Delete it, and start again or go on with --from.") from error
    if saved["recipe"] != identity:
        raise QEError(
            f"{out} holds an unfinished run of another recipe or number of processes. "
            "Resume as it began, or choose another --out."
        )
    return saved


def _earlier_runs(start: Path | None, settings: ModelSettings) -> list[dict[str, Any]]:
    if not start:
        return []
    config = read_config(start)
    if config.model != settings:
        raise QEError(f"The recipe's [model] differs from that of {start}. Copy it from the config.json there.")
    return config.runs
