"""Tiny encoders and a toy language pair, written out in the real corpora's layouts.

The toy translation of a word is the word with an "o" after it. A faulty system writes junk words instead.
"""

import gzip
import io
import json
import random
import tarfile

import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast, XLMRobertaConfig, XLMRobertaForMaskedLM

from explainable_qe.corpora.rated import mlqe_pe

WORDS = ["apple", "bread", "cloud", "drum", "eagle", "field", "glass", "horse", "iron", "judge", "knife", "lemon"]
JUNK = ["zorp", "blick", "quux"]
WINDOW = 96


def sentence(rng):
    return rng.sample(WORDS, rng.randint(4, 8))


def translate(words):
    return [f"{word}o" for word in words]


def faulty(rng):
    """A source, a faulty translation, its post-edit and which words are wrong."""
    source, rate = sentence(rng), rng.choice([0, 0.2, 0.5])
    bad = [rng.random() < rate for _ in source]
    good = translate(source)
    return source, [rng.choice(JUNK) if wrong else word for word, wrong in zip(good, bad, strict=True)], good, bad


def write_encoders(folder):
    """A masked language model in XLM-R's shape, and a sentence encoder in LaBSE's."""
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    vocabulary = [
        *special,
        *(f"▁{word}" for word in [*WORDS, *translate(WORDS), *JUNK]),
        "▁",
        *"abcdefghijklmnopqrstuvwxyz.",
    ]
    backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in vocabulary], unk_id=3))
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    names = dict(zip(["cls_token", "pad_token", "sep_token", "unk_token", "mask_token"], special, strict=True))
    shape = {"vocab_size": len(vocabulary), "hidden_size": 32, "intermediate_size": 64, "pad_token_id": 1}
    shape |= {"num_hidden_layers": 3, "num_attention_heads": 2}
    torch.manual_seed(0)
    masked = XLMRobertaForMaskedLM(XLMRobertaConfig(**shape, max_position_embeddings=WINDOW + 2))
    sentences = BertModel(BertConfig(**shape, max_position_embeddings=WINDOW))
    # As in a real multilingual encoder, a word lies close to its translation.
    table, count = sentences.embeddings.word_embeddings.weight.data.mul_(5), len(WORDS)
    table[5 + count : 5 + 2 * count] = table[5 : 5 + count] + 0.02 * torch.randn(count, 32)
    for name, model in (("masked", masked), ("sentences", sentences)):
        model.save_pretrained(folder / name)
        PreTrainedTokenizerFast(tokenizer_object=backend, **names).save_pretrained(folder / name)


def ordered(rng):
    """A sentence of a language whose word order is fixed, which a tiny model can learn to write in seconds."""
    return sorted(rng.sample(WORDS[:8], rng.randint(2, 4)))


def write_translator(folder):
    folder.mkdir()
    words = [*WORDS, *translate(WORDS), *JUNK]
    with (folder / "pieces.model").open("wb") as model:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(words), model_writer=model, model_type="word", use_all_vocab=True, minloglevel=2,
            vocab_size=len(words) + 3,
        )  # fmt: skip
    vocabulary = ["<s>", "<pad>", "</s>", "<unk>", *(f"▁{word}" for word in words)]
    (folder / "pieces.json").write_text(json.dumps({piece: index for index, piece in enumerate(vocabulary)}))
    tokenizer = transformers.M2M100Tokenizer(str(folder / "pieces.json"), str(folder / "pieces.model"))
    shape = {"layers": 2, "attention_heads": 4, "ffn_dim": 96, "layerdrop": 0.0}
    shape = {f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in shape.items()}
    config = transformers.M2M100Config(
        vocab_size=len(vocabulary) + 108, d_model=48, dropout=0, attention_dropout=0, init_std=0.1, **shape
    )
    torch.manual_seed(0)
    model, rng = transformers.M2M100ForConditionalGeneration(config), random.Random(0)

    def ids(rows, padding):
        rows = [
            [tokenizer.get_lang_id(language), *(vocabulary.index(f"▁{word}") for word in row), 2]
            for language, row in rows
        ]
        return torch.tensor([row + [padding] * (6 - len(row)) for row in rows])

    def batch():
        both = [(("en", words), ("de", translate(words))) for words in (ordered(rng) for _ in range(32))]
        inputs, labels = ids(map(rng.choice, both), 1), ids(map(rng.choice, both), -100)
        return {"input_ids": inputs, "attention_mask": inputs != 1, "labels": labels}

    return pretrain(model, tokenizer, batch, folder)


def write_student(folder, tokenizer):
    """An XLM-R that was pretrained as one is: it can fill in masked words, but not edit or write a sentence."""
    shape = {"hidden_size": 48, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
    shape |= {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0, "initializer_range": 0.1}
    tokenizer, rng = transformers.AutoTokenizer.from_pretrained(tokenizer), random.Random(0)
    torch.manual_seed(0)
    model = XLMRobertaForMaskedLM(XLMRobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=WINDOW, **shape))

    def batch():
        rows = [ordered(rng) for _ in range(32)]
        texts = [f"<s>{' '.join(words)}</s></s>{' '.join(translate(words))}</s>" for words in rows]
        inputs = tokenizer(texts, padding=True, return_tensors="pt")
        hidden = (torch.rand(inputs.input_ids.shape) < torch.rand(32, 1) + 0.2) & (inputs.input_ids >= 5 + len(WORDS))
        labels = inputs.input_ids.masked_fill(~hidden, -100)
        return {
            "input_ids": inputs.input_ids.masked_fill(hidden, 4),
            "attention_mask": inputs.attention_mask,
            "labels": labels,
        }

    return pretrain(model, tokenizer, batch, folder)


def pretrain(model, tokenizer, batch, folder):
    optimizer = torch.optim.Adam(model.parameters(), fused=True)
    for step in range(400):
        optimizer.param_groups[0]["lr"] = 4e-3 * min(1, (step + 1) / 20, 2 - step / 200)
        model(**batch()).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_archive(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as archive:
        for name, lines in files.items():
            content = "".join(f"{line}\n" for line in lines).encode()
            member = tarfile.TarInfo(f"inner/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def write_corpora(folder):
    rng = random.Random(0)
    for languages in mlqe_pe.PAIRS:
        for split, size in (("train", 400 if languages == "ro-en" else 5), ("dev", 40), ("test", 20)):
            write_mlqe_pe(folder, languages, split, [faulty(rng) for _ in range(size)])
    for languages in ("et-en", "ro-en"):
        rows = [faulty(rng) for _ in range(30)]
        tags = [" ".join(str(int(wrong)) for wrong in row[3]) for row in rows]
        files = {"dev.src": [" ".join(row[0]) for row in rows], "dev.mt": [" ".join(row[1]) for row in rows]}
        files |= {"dev.da": [quality(row[3]) for row in rows], "dev.src-tags": tags, "dev.tgt-tags": tags}
        write_archive(folder / f"eval4nlp/data/dev/{languages}-dev.tar.gz", files)
    lines = [sentence(rng) for _ in range(1997)]
    (folder / "ntrex").mkdir()
    for name, side in (("src.eng", lines), ("ref.deu", map(translate, lines))):
        text = "".join(" ".join(words) + "\r\n" for words in side)
        (folder / f"ntrex/newstest2019-{name}.txt.gz").write_bytes(gzip.compress(text.encode()))


def quality(bad):
    return 95 - 90 * sum(bad) / len(bad)


def write_mlqe_pe(folder, languages, split, rows):
    def tags(bad):
        return ["BAD" if wrong else "OK" for wrong in bad]

    files = {
        f"{split}.{suffix}": [" ".join(row[index]) for row in rows] for index, suffix in enumerate(["src", "mt", "pe"])
    }
    files[f"{split}.tags"] = [f"OK {' OK '.join(tags(row[3]))} OK" for row in rows]
    files[f"{split}.source_tags"] = [" ".join(tags(row[3])) for row in rows]
    files[f"{split}.hter"] = [sum(row[3]) / len(row[3]) for row in rows]
    write_archive(folder / f"mlqe-pe/data/post-editing/{split}/{languages}-{split}.tar.gz", files)
    table = [
        "original\tmean\tz_mean",
        *(f'"{row[0][0]}\t{quality(row[3])}\t{quality(row[3]) / 25 - 3}' for row in rows),
    ]
    write_archive(
        folder / f"mlqe-pe/data/direct-assessments/{split}/{languages}-{split}.tar.gz", {"x.df.short.tsv": table}
    )


def encoder_settings(folder, name):
    return {"name": str(folder / name), "shared_layers": 1, "apart": name == "sentences"}


def recipe_text(folder, component=None, encoder="masked", corpus="mlqe-pe", **training):
    def table(values):
        return (
            "{"
            + ", ".join(
                f"{key} = {str(value).lower() if isinstance(value, bool) else repr(value)}"
                for key, value in values.items()
            )
            + "}"
        )

    aligner, proposer = (table(encoder_settings(folder, name)) for name in ("sentences", "masked"))
    data = 'pairs = ["en-de", "de-en"], rows = 400' if corpus == "ntrex" else 'pairs = ["ro-en"]'
    text = f"helpers = {{aligner = {aligner}, proposer = {proposer}}}\n"
    text += f'data = [{{corpus = "{corpus}", {data}, dev_rows = 40}}]\n'
    if component:
        text += (
            f'model = {{component = "{component}", rank = 4, encoder = {table(encoder_settings(folder, encoder))}}}\n'
        )
        text += f"training = {table({'batch_tokens': 256, 'learning_rate': 0.005, 'epochs': 4} | training)}\n"
    return text
