import random
import tarfile

import numpy as np
import pytest
import toy

from explainable_qe.corpora.parallel import ntrex
from explainable_qe.corpora.rated import mlqe_pe, mqm
from explainable_qe.records import Chunk
from explainable_qe.utils.errors import QEError


def test_training_rows_with_a_test_source_are_dropped_packed_or_not(tmp_path):
    rows = [toy.faulty(random.Random(seed)) for seed in range(8)]
    toy.write_mlqe_pe(tmp_path, "ne-en", "train", rows)
    toy.write_mlqe_pe(tmp_path, "ne-en", "test", rows[:2])
    packed = mlqe_pe.read(tmp_path, "ne-en", "train")
    for path in list(tmp_path.rglob("*.tar.gz")):
        with tarfile.open(path) as archive:
            archive.extractall(path.with_name(path.name.removesuffix(".tar.gz")), filter="data")
        path.unlink()
    for examples in (packed, mlqe_pe.read(tmp_path, "ne-en", "train")):
        assert [example.errors.words.tolist() for example in examples] == [row[3] for row in rows[2:]]
        assert [example.quality for example in examples] == pytest.approx([toy.quality(row[3]) for row in rows[2:]])


def test_a_row_with_too_few_tags_is_named(tmp_path):
    good = toy.faulty(random.Random(0))
    toy.write_mlqe_pe(tmp_path, "ro-en", "dev", [good, (["a"], ["b", "c"], ["b"], [True])])
    with pytest.raises(QEError, match="MLQE-PE ro-en dev, row 2: expected 5 tags"):
        mlqe_pe.read(tmp_path, "ro-en", "dev")


def test_ntrex_is_split_by_line(lab):
    assert [len(ntrex.read(lab, {"en", "de"}, split)["de"]) for split in ("train", "dev", "test")] == [1600, 200, 197]


def test_unseen_pairs_keep_their_first_500_rows_for_dev(tmp_path):
    files = {"test21.tok.src": ["a"] * 502, "test21.tok.mt": ["b"] * 502, "test21.da": range(502)}
    for name, tags in (("mt", ["BAD"]), ("gaps", ["OK", "BAD"]), ("src", ["OK"])):
        files[f"task2_wordlevel_{name}.tags"] = [f"x\tx\tx\t{row}\t0\tw\t{tag}" for row in range(502) for tag in tags]
    toy.write_archive(tmp_path / "mlqe-pe/data/test21_goldlabels/zero-shot/en-cs-test21.tar.gz", files)
    test = mlqe_pe.read_wmt21(tmp_path, "en-cs", "test")
    assert [example.da for example in test] == [500, 501]
    assert [level.tolist() for level in test[0].errors] == [[1], [0, 1], [0]]


def test_mqm_labels_are_the_raters_mean_without_attention_checks(tmp_path):
    rows = [("a", "It is big.", "Es ist groß.", "No-error", "No-error")]
    lines = [f"s\t{document}\t1\t" + "\t".join(rows[0]) for document in "abce"]
    rows = [
        ("a", "It is very big.", "Es ist <v>klein</v>.", "Accuracy/Mistranslation", "Major"),
        ("b", "It is <v>very</v> big.", "Es ist klein.", "Accuracy/Omission", "Minor"),
        ("b", "It is very big.", "<v>Es</v> ist klein.", "Found", "HOTW-test"),
    ]
    lines += ["s\td\t1\t" + "\t".join(row) for row in rows]
    name = "sxs_mqm_generalMT2023_ende.3ratingsPerSegment.tsv"
    header = "system\tdoc\tglobalSegId\trater\tsource\ttarget\tcategory\tseverity"
    toy.write_archive(tmp_path / f"mqm/{name}.tar.gz", {name: [header, *lines]})

    [rated] = mqm.read(tmp_path, "en-de", "dev")
    example = rated.whole()
    assert example.da == -3
    assert example.errors.words.tolist() == example.major.words.tolist() == [0, 0, 0.5, 0]
    assert example.errors.source[2] == 0.5
    assert np.isnan(example.errors.gaps).all()
    assert rated.example(Chunk((0, 2), (0, 2))).quality == 95
