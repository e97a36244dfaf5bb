import json
import random
import tarfile
from collections import Counter

import pytest
import toy

from explainable_qe.corpora.contrastive import triples
from explainable_qe.corpora.held_out import held_out, sentence_key
from explainable_qe.corpora.rated import bio_mqm, wmt24
from explainable_qe.evaluation.sets import read_sets
from explainable_qe.records import GRAMMAR
from explainable_qe.training.datasets import Sources
from explainable_qe.training.recipe import DataSettings, Helpers


@pytest.fixture(scope="module")
def splits():
    return {split: triples.read(split) for split in ("train", "dev", "test")}


def test_every_row_has_one_labelled_error_that_its_correction_mends(splits):
    for contrast in (each for split in splits.values() for each in split.contrasts):
        right, wrong = contrast.group()
        assert wrong.errors.words.any() or wrong.errors.gaps.any(), contrast
        assert wrong.quality < right.quality
        mended = contrast.faulty.translation.raw
        for (start, end), correction in reversed([*zip(contrast.places, contrast.corrections, strict=True)]):
            mended = mended[:start] + correction + mended[end:]
        assert mended.replace(" ", "") == contrast.sound.translation.raw.replace(" ", ""), contrast
        assert "[[" not in mended + contrast.sound.source.raw
        assert contrast.sound.translation.raw != contrast.faulty.translation.raw


def test_the_sets_have_their_stated_sizes(splits):
    assert [tuple(map(len, splits[split])) for split in ("dev", "test")] == [(150, 150)] * 2
    targets = Counter(each.languages[3:] for each in splits["train"].contrasts)
    assert targets.total() > 5000
    assert sum(count > 50 for count in targets.values()) > 12


def test_no_everyday_dev_or_test_source_is_trained_on_even_without_a_folder_of_corpora(splits):
    groups = Sources(None, Helpers(), None).train(DataSettings(corpus="everyday"), seed=0)
    trained = {sentence_key(side.raw) for group in groups for side in group[0].pair}
    for sound, contrasts in (splits["dev"], splits["test"]):
        pairs = [*(each.pair for each in sound), *(each.sound for each in contrasts)]
        assert trained.isdisjoint(sentence_key(pair.source.raw) for pair in pairs)


def test_a_source_that_another_language_pair_shares_is_neither_trained_nor_tested_on(tmp_path):
    toy.write_corpora(tmp_path)
    rows = [toy.faulty(random.Random(seed)) for seed in range(900, 906)]
    toy.write_mlqe_pe(tmp_path, "en-de", "train", rows[:4])
    toy.write_mlqe_pe(tmp_path, "en-zh", "test", [([word.title() for word in rows[3][0]], *rows[3][1:]), *rows[4:]])
    assert sentence_key(" ".join(rows[3][0])) in held_out(tmp_path)
    groups = Sources(tmp_path, Helpers(), None).train(DataSettings(corpus="mlqe-pe", pairs=("en-de",)), seed=0)
    assert [list(group[0].pair.source.tokens) for group in groups] == [row[0] for row in rows[:3]]
    tested = read_sets(tmp_path, ["mlqe-pe"], "test", None)["mlqe-pe"]["en-zh"]
    assert [list(each.pair.source.tokens) for each in tested] == [row[0] for row in rows[4:]]


def pack(folder, files):
    for name, text in files.items():
        (folder / "loose" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "loose" / name).write_text(text)
    with tarfile.open(folder / "data.tar.xz", "w:xz") as archive:
        archive.add(folder / "loose", "data")


def test_bio_mqm_ends_are_inclusive_and_neutral_is_no_error(tmp_path):
    def row(document, *severities):
        error = {"startIndex": 3, "endIndex": 8, "error_category": "Linguistic", "error_subcategory": "Grammar"}
        errors = [error | {"severity": severity} for severity in severities]
        texts = {"source": "It is big.", "target": "Es sind X groß."}
        return texts | {"DOC_ID": document, "source_errors": [], "target_errors": errors}

    rows = [*map(row, "abce"), row("d", "Critical"), row("d", "Neutral")]
    pack(tmp_path / "bio-mqm", {"round/en2de/system.json": json.dumps(rows)})
    [example] = (each.whole() for each in bio_mqm.read(tmp_path, "en-de", "dev"))
    assert (example.da, example.major.words.tolist()) == (-2.5, [0, 0.5, 0.5, 0, 0])
    assert example.categories == ((1, GRAMMAR), (2, GRAMMAR))


def test_wmt24_takes_the_mean_of_real_ratings_only(tmp_path):
    ratings = [
        (1, "TGT", 80, "a"),
        (1, "TGT", 60, "a"),
        (1, "BAD", 5, "a"),
        (1, "TGT", 9, "a#dup"),
        (2, "TGT", 30, "b"),
    ]
    table = "".join(f"x,one,{line},{kind},eng,ces,{score},{name},False,[],0,0\n" for line, kind, score, name in ratings)
    files = {"txt/sources/en-cs.txt": "canary\nYes\nNo\n", "txt/system-outputs/en-cs/one.txt": "canary\nAno\nNe\n"}
    pack(tmp_path / "wmt24", files | {"humeval/esa_generalMT2024_wave2.csv": table})
    found = [
        [(each.pair.translation.raw, each.da) for each in wmt24.read(tmp_path, "en-cs", split)]
        for split in ("dev", "test")
    ]
    assert found == [[("Ano", 70)], [("Ne", 30)]]
