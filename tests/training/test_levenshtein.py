"""The whole Levenshtein Transformer: its oracle, its labels, its three stages and its synthetic triplets."""

import json
import random

import numpy as np
import pytest
import torch
import toy
from hypothesis import given
from hypothesis import strategies as st

from explainable_qe.cli import main
from explainable_qe.modeling.editing.editor import Editor
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.modeling.storage.weights import load_network, read_config
from explainable_qe.modeling.subword_labels import heuristic, to_word_tags
from explainable_qe.modeling.tokenization import Subwords
from explainable_qe.text.edits import edit_script, word_edits
from explainable_qe.text.words import split_words
from explainable_qe.training.translation.translators import Translator

CPU = torch.device("cpu")
PIECES = st.lists(st.integers(0, 4), max_size=12)


@given(PIECES, PIECES)
def test_the_oracles_deletions_and_insertions_give_the_target(draft, target):
    script, rebuilt = edit_script(draft, target, substitutes=False), []
    for gap, missing in enumerate(script.missing):
        rebuilt += [target[index] for index in missing]
        rebuilt += [draft[gap]] if gap < len(draft) and not script.wrong[gap] else []
    assert rebuilt == target


def test_tags_from_a_post_edit():
    edits = word_edits(
        ["the", "cat", "sat", "on", "mat", "mat", "today"], ["The", "black", "cat", "lay", "on", "mat", "today"]
    )
    assert edits.wrong == [True, False, True, False, True, False, False]
    assert edits.missing == [[], [1], [], [], [], [], [], []]


@given(st.lists(st.tuples(st.integers(1, 3), st.booleans(), st.booleans()), min_size=1, max_size=8), st.randoms())
def test_heuristic_subword_labels_give_the_word_tags_back(words, rng):
    sizes, bad, gaps = (np.array(column) for column in zip(*words, strict=True))
    text = Subwords([0] * sizes.sum(), np.stack([sizes.cumsum() - sizes, sizes.cumsum()], 1))
    naive = tuple(np.array([rng.random() < 0.3 for _ in range(sizes.sum() + more)], np.float32) for more in (0, 1))
    tags = bad.astype(np.float32), np.append(gaps, 0).astype(np.float32)
    assert [each.tolist() for each in to_word_tags(heuristic(tags, text, naive), text.ranges)] == [
        each.tolist() for each in tags
    ]


def test_a_bad_word_keeps_its_own_pieces_tags_if_it_has_any():
    text, naive = Subwords([0] * 6, np.array([[0, 2], [2, 4], [4, 6]])), (np.array([1, 0, 0, 1, 0, 0]), np.zeros(7))
    assert heuristic((np.array([0, 1, 1]), np.zeros(4)), text, naive)[0].tolist() == [0, 0, 0, 1, 1, 1]


def sentences(count, seed):
    rng = random.Random(seed)
    return [toy.ordered(rng) for _ in range(count)]


def lines(rows):
    return "".join(" ".join(words) + "\n" for words in rows)


def train(folder, name, encoder, data, start=None, subwords="heuristic", **training):
    settings = ", ".join(f"{key} = {value}" for key, value in ({"dev_checks": 1} | training).items())
    (folder / f"{name}.toml").write_text(
        f'helpers = {{aligner = {{name = "{encoder}", shared_layers = 0}}}}\ndata = [{{{data}}}]\n'
        f'training = {{{settings}}}\n[model]\ncomponent = "levenshtein"\nrank = 24\nfills = true\n'
        f'subwords = "{subwords}"\nencoder = {{name = "{encoder}", shared_layers = 0}}\n'
    )
    arguments = [
        "train",
        folder / f"{name}.toml",
        "--out",
        folder / name,
        *(["--from", folder / start] if start else []),
    ]
    assert main(list(map(str, arguments))) == 0
    return read_config(folder / name)


@pytest.mark.parametrize(("trunk", "subwords", "epochs"), [("xlm-r", "heuristic", 4), ("m2m", "naive", 4)])
def test_each_trunk_learns_to_translate_and_then_to_tag(
    lab, translator, tmp_path, monkeypatch, trunk, subwords, epochs
):
    """The bitext's own targets are junk, so what it learns comes from the teacher. Dev sources are never trained on."""
    monkeypatch.setenv("EXPLAINABLE_QE_PRECISION", "fp32")  # at this size, the fastest
    encoder = translator if trunk == "m2m" else toy.write_student(tmp_path / "student", lab / "masked")
    rows = [{"en": " ".join(words), "de": "zorp"} for words in sentences(1000, 1)]
    data = f'corpus = "bitext", path = "{toy.write_rows(tmp_path / "bitext.jsonl", rows)}", task = "translate"'
    data += f', teacher = "{translator}"'
    first = train(
        tmp_path, "first", encoder, data, None, subwords, epochs=epochs, batch_tokens=200, learning_rate=0.004
    )
    assert first.runs[0]["dev"]["bitext translation similarity"] > 0.9

    trunk = load_encoder(first.model.encoder, CPU)
    editor = Editor(trunk, load_network(tmp_path / "first", first.model, trunk))
    [written] = editor.translate([trunk.tokenizer.split(split_words("bread drum glass"))])
    assert trunk.tokenizer.spell(written) == "breado drumo glasso"

    rng, triplets = random.Random(0), []
    for words in sentences(600, 2):
        faulty = [rng.choice(toy.JUNK) if rng.random() < 0.3 else word for word in toy.translate(words)]
        texts = words, faulty, toy.translate(words)
        triplets.append(dict(zip(("src", "mt", "pe"), map(" ".join, texts), strict=True)))
    data = f'corpus = "file", path = "{toy.write_rows(tmp_path / "triplets.jsonl", triplets)}"'
    second = train(
        tmp_path, "second", encoder, data, "first", subwords, epochs=3, batch_tokens=320, learning_rate=0.003
    )
    assert second.runs[-1]["step"] > 0
    assert second.runs[-1]["dev"]["file word auc"] > 0.9


@pytest.mark.parametrize(
    ("recipe", "inputs"),
    [("src-mt-ref", "st"), ("bt-rt-tgt", "t"), ("src-rt-ft", "s"), ("src-mt1-mt2", "s"), ("mvppe", "s")],
)
def test_each_triplet_recipe_puts_each_text_in_its_place(translator, write, tmp_path, monkeypatch, recipe, inputs):
    """The tiny translator makes no errors, so a count of its passes rides along to tell the texts apart."""
    real, rows = Translator.translate, sentences(6, 3)

    def counting(self, texts, *languages):
        found = real(self, [text.rstrip("'") for text in texts], *languages)
        return [new + "'" * (old.count("'") + 1) for old, new in zip(texts, found, strict=True)]

    monkeypatch.setattr(Translator, "translate", counting if recipe != "mvppe" else real)
    files = {"s": write("s", lines([*rows, []])), "t": write("t", lines(map(toy.translate, rows)))}
    arguments = [each for flag in inputs for each in (f"-{flag}", files[flag])]
    arguments += ["--translator", translator, "--weak", translator, "--out", tmp_path / "out.jsonl"]
    assert main(["synthesize", recipe, "--source-language", "en", "--target-language", "de", *map(str, arguments)]) == 0
    passes = {"src-mt-ref": (0, 1, 0), "bt-rt-tgt": (1, 2, 0), "src-rt-ft": (0, 3, 1), "src-mt1-mt2": (0, 1, 1)}
    for words, line in zip(rows, (tmp_path / "out.jsonl").read_text().splitlines(), strict=True):
        texts = words, toy.translate(words), toy.translate(words)
        expected = [
            " ".join(text) + "'" * count for text, count in zip(texts, passes.get(recipe, (0, 0, 0)), strict=True)
        ]
        assert list(json.loads(line).values()) == [*expected, "en", "de"]


@pytest.mark.parametrize(("weight", "expected"), [(0.9, "appleo cloudo"), (0.1, "appleo drumo")])
def test_mvppe_follows_the_view_with_more_weight(translator, weight, expected):
    assert Translator(str(translator), CPU).decode_mixed(["apple cloud"], ["appleo drumo"], ("en", "de"), weight) == [
        expected
    ]


def test_a_recipe_that_the_translator_cannot_do_is_refused(translator, write, tmp_path, capsys):
    arguments = [
        "-s",
        write("s", "apple\n"),
        "--translator",
        translator,
        "--out",
        tmp_path / "out",
        "--source-language",
        "en",
    ]
    assert main(["synthesize", "mvppe", *map(str, arguments), "--target-language", "xx"]) == 2
    assert "has no language 'xx'" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
