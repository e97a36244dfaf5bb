import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
import toy

import explainable_qe as qe
from explainable_qe.cli import main
from explainable_qe.corpora.examples import Example
from explainable_qe.corpora.rated import mlqe_pe
from explainable_qe.modeling.storage.hub import fetch_models
from explainable_qe.modeling.storage.weights import read_config, read_tensors
from explainable_qe.records import Segment
from explainable_qe.training import loop
from explainable_qe.training.distillation import with_teacher
from explainable_qe.training.objectives import ranking_loss, tagging_loss
from explainable_qe.training.recipe import RECIPES, DataSettings, Recipe, TrainingSettings, read_recipe
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.statistics import pearson, pearson_terms

UNTUNED = {"format_version": 1, "aligner": {"name": "x", "shared_layers": 1}, "components": {"divergent": {}}}
STORED_MODEL = Path(__file__).parents[1] / "modeling/models-version-1/models/first"


def recipe(lab, folder, *arguments, **training):
    (folder / "recipe.toml").write_text(toy.recipe_text(lab, *arguments, **training))
    return read_recipe(str(folder / "recipe.toml"), Recipe)


@pytest.mark.parametrize(
    ("name", "metric", "floor"),
    [
        ("transquest", "mlqe-pe pearson", 0.8),
        ("divergent", "ntrex word auc", 0.75),
        ("first", "mlqe-pe word auc", 0.95),
        ("second", "mlqe-pe source auc", 0.9),
    ],
)
def test_each_component_learns(tiny_models, name, metric, floor):
    assert read_config(tiny_models / name).runs[-1]["dev"][metric] > floor


def test_the_merged_model_scores_as_it_did_in_training(lab, tiny_models, tiny):
    dev = mlqe_pe.read(lab, "ro-en", "dev")
    served = tiny.assess_many(Segment(*(text.raw for text in example.pair)) for example in dev)
    terms = pearson_terms([each.quality for each in dev], [each.components["transquest"].score for each in served])
    trained = read_config(tiny_models / "transquest").runs[-1]["dev"]["mlqe-pe pearson"]
    assert pearson(terms.sum(0)) == pytest.approx(trained, abs=0.01)


def test_a_killed_run_resumes_to_the_same_weights(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_STEPS", 7)
    settings = recipe(lab, tmp_path, "levenshtein", epochs=2, dev_checks=1)
    loop.train(settings, lab, tmp_path / "whole")

    steps, real = [], loop.batch_loss

    def dying(*arguments):
        steps.append(None)
        if len(steps) == 18:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(loop, "batch_loss", dying)
    with pytest.raises(KeyboardInterrupt):
        loop.train(settings, lab, tmp_path / "killed")
    with pytest.raises(QEError, match="unfinished run of another recipe"):
        loop.train(recipe(lab, tmp_path, "levenshtein", seed=9), lab, tmp_path / "killed")
    loop.train(settings, lab, tmp_path / "killed")

    assert len(steps) == 18 + read_config(tmp_path / "whole").runs[0]["steps"] - 14
    for name in ("weights.safetensors", "config.json"):
        assert (tmp_path / "killed" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert not (tmp_path / "killed" / loop.CHECKPOINT).exists()


def test_going_on_from_a_model_never_makes_it_worse(lab, tiny_models, tmp_path):
    ruinous = recipe(lab, tmp_path, "transquest", learning_rate=5.0, epochs=1, dev_checks=1)
    scores = loop.train(ruinous, lab, tmp_path / "on", start=tiny_models / "transquest")
    assert scores == pytest.approx(read_config(tiny_models / "transquest").runs[0]["dev"], abs=0.01)
    assert [run["step"] > 0 for run in read_config(tmp_path / "on").runs] == [True, False]


def test_a_trained_model_is_not_overwritten(lab, tiny_models, tmp_path):
    with pytest.raises(QEError, match="already holds a trained model"):
        loop.train(recipe(lab, tmp_path, "transquest"), lab, tiny_models / "transquest")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs = 4", "epoch = 4", "training.epoch: Extra inputs"),
        ("epochs = 4", "epochs = 0", "training.epochs: Input should be greater than 0"),
        ('"levenshtein"', '"divergent"', "divergent trains on ntrex, tatoeba"),
        ("rank = 4", "rank =", "not valid TOML"),
        ("ro-en", "xx-en", "Found no *.df.short.tsv"),
    ],
)
def test_a_bad_recipe_is_refused_before_training(lab, tmp_path, capsys, old, new, message):
    (tmp_path / "bad.toml").write_text(toy.recipe_text(lab, "levenshtein").replace(old, new))
    assert main(["train", str(tmp_path / "bad.toml"), "--data", str(lab), "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_every_shipped_model_was_made_by_its_shipped_recipe():
    for folder in [path.parent for path in fetch_models(None).glob("*/config.json")]:
        config, stated = read_config(folder), read_recipe(folder.name, Recipe)
        assert config.model == stated.model
        assert TrainingSettings(**config.runs[-1]["training"]) == stated.training
        assert tuple(DataSettings(**data) for data in config.runs[-1]["data"]) == stated.data
    assert (RECIPES / "ensemble.toml").exists()


def test_only_neighbouring_ranks_of_one_seed_are_compared():
    groups = [[Example(None, "", None, None, rank=rank) for rank in ranks] for ranks in ([0, 1, 2], [0])]
    assert ranking_loss(torch.tensor([3.0, 1.0, 0.75, -9.0]), groups, margin=1.0) * 4 == 0.75


def test_mu_weighs_bad_labels_and_unknown_ones_teach_nothing():
    loss = tagging_loss(torch.zeros(3), torch.tensor([0.0, 1.0, torch.nan]), bad_weight=3.0)
    assert loss * 3 == pytest.approx(4 * 0.6931, abs=1e-3)


def test_the_tuned_ensemble_finds_the_junk_word(tiny):
    sound = tiny.assess("apple bread cloud drum eagle", "appleo breado cloudo drumo eagleo")
    faulty = tiny.assess("apple bread cloud drum eagle", "appleo breado zorp drumo eagleo")
    assert faulty.to_dict()["word_tags"] == ["OK", "OK", "BAD", "OK", "OK"]
    assert faulty.score < sound.score - 5
    assert not sound.spans


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("first/config.json", '{"format_version": 3}', "Upgrade explainable-qe"),
        ("first/config.json", "{", "Cannot read"),
        ("first/weights.safetensors", "junk", "Restore the file"),
        ("ensemble.json", '{"format_version": 1}', "Restore the file"),
        ("ensemble.json", json.dumps(UNTUNED), "Run `explainable-qe tune`"),
    ],
)
def test_damaged_or_newer_models_give_the_remedy(tiny_models, tmp_path, file, content, message):
    shutil.copytree(tiny_models, tmp_path / "models")
    (tmp_path / "models" / file).write_text(content)
    with pytest.raises(QEError, match=message):
        qe.load(models=tmp_path / "models")


def test_weights_that_are_damaged_but_of_the_right_length_are_refused(tiny_models, tmp_path):
    shutil.copytree(tiny_models / "first", tmp_path / "first")
    for stored in (tmp_path / "first", shutil.copytree(STORED_MODEL, tmp_path / "format-1")):
        weights = stored / "weights.safetensors"
        ruin = b"\x01\x02" if read_config(stored).sha256 else b"\xff\xff"  # format 1 shows only a NaN
        weights.write_bytes(weights.read_bytes()[:-8] + ruin * 4)
        with pytest.raises(QEError, match="it is damaged"):
            read_tensors(stored)


def test_the_signature_follows_a_models_config(tiny_models, tiny, tmp_path):
    config = shutil.copytree(tiny_models, tmp_path / "models") / "second/config.json"
    config.write_text(config.read_text().replace('"centred": false', '"centred": true'))
    assert qe.load(models=tmp_path / "models").signature != tiny.signature


def test_a_teachers_labels_are_mixed_with_the_post_editors(lab, tiny_models):
    [sound] = [each for each in mlqe_pe.read(lab, "ro-en", "dev") if not each.errors.words.any()][:1]
    mislabelled = replace(sound, errors=sound.errors._replace(words=sound.errors.words + 1))
    [[taught]] = with_teacher([[mislabelled]], tiny_models / "first", torch.device("cpu"))
    assert taught.errors.words == pytest.approx(0.5, abs=0.1)


def test_evaluate_prints_our_figures_beside_the_published_ones(lab, tiny_models, tmp_path, capsys):
    arguments = ["--data", str(lab), "--models", str(tiny_models), "--json", str(tmp_path / "figures.json")]
    assert main(["evaluate", "--sets", "eval4nlp", "mlqe-pe", *arguments]) == 0
    results = json.loads((tmp_path / "figures.json").read_text())["results"]
    figures = results["eval4nlp"]["ro-en"]["ensemble"]
    assert figures["words auc"] > 0.95
    assert results["mlqe-pe"]["en-de"]["levenshtein"]["pooled mcc"] > 0.9
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in capsys.readouterr().out.splitlines()]
    assert ["*IST-Unbabel 2021*", ".897", ".942", ".919"] in rows
    assert float(next(row for row in rows if row[:1] == ["ensemble"])[2].split()[0]) == pytest.approx(
        figures["words auc"], abs=1e-3
    )
    assert ["Eval4NLP: AUC for wrong words", ".500", "IST-Unbabel 2021 .919"] in [row[:1] + row[2:] for row in rows]
    assert figures["pearson low"] < figures["pearson"] < figures["pearson high"]
