"""Trains the tiny models' tokenizers on the project's manual. Run it through tokens.sh."""

import io
import tempfile
import unicodedata
from pathlib import Path

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

TESTDATA = Path("internal/infer/testdata")
SIZE = 1000


def template(tokenizer: Tokenizer) -> processors.TemplateProcessing:
    return processors.TemplateProcessing(
        single="[CLS] $A [SEP]",
        pair="[CLS] $A [SEP] $B:1 [SEP]:1",
        special_tokens=[(name, tokenizer.token_to_id(name)) for name in ("[CLS]", "[SEP]")],
    )


def wordpiece(lines: list[str]) -> Tokenizer:
    """Has the parts of MiniLM's tokenizer."""
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    trainer = trainers.WordPieceTrainer(vocab_size=SIZE, special_tokens=special, show_progress=False)
    tokenizer.train_from_iterator(lines, trainer)
    tokenizer.post_processor = template(tokenizer)
    return tokenizer


def character_rules() -> str:
    """Gives a small part of sentencepiece's nmt_nfkc, in the format of its rule files."""
    rules = {c: " " for c in "\t\n\r\u00a0\u200b\u3000\ufeff\ufffd"} | {c: "" for c in "\x01\x07\x1b\x7f"}
    for old in [*map(chr, range(0xFF01, 0xFF5E)), *"\ufb01\u00b2\u00bd\u2026\u2122", "e\u0301", "a\u0308", "u\u0308"]:
        rules[old] = unicodedata.normalize("NFKC", old)

    def points(text: str) -> str:
        return " ".join(f"{ord(c):X}" for c in text)

    return "".join(f"{points(old)}\t{points(new)}\n" for old, new in rules.items())


def unigram(lines: list[str]) -> Tokenizer:
    """Has the parts of DeBERTa-v3's tokenizer."""
    trained = io.BytesIO()
    with tempfile.NamedTemporaryFile("w") as rules:
        rules.write(character_rules())
        rules.flush()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=trained,
            vocab_size=SIZE,
            character_coverage=1.0,
            normalization_rule_tsv=rules.name,
            pad_id=0, bos_id=1, eos_id=2, unk_id=3,
            pad_piece="[PAD]", bos_piece="[CLS]", eos_piece="[SEP]", unk_piece="[UNK]",
            num_threads=1,
            minloglevel=2,
        )
    proto = ModelProto.FromString(trained.getvalue())
    tokenizer = Tokenizer(models.Unigram([(p.piece, p.score) for p in proto.pieces], unk_id=3))
    tokenizer.normalizer = normalizers.Sequence([
        normalizers.Strip(),
        normalizers.Precompiled(proto.normalizer_spec.precompiled_charsmap),
        normalizers.Replace(Regex(" {2,}"), " "),
    ])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Metaspace()])
    tokenizer.add_special_tokens(["[PAD]", "[CLS]", "[SEP]", AddedToken("[UNK]", normalized=True), "[MASK]"])
    tokenizer.post_processor = template(tokenizer)
    return tokenizer


def save(tokenizer: Tokenizer, model: str) -> None:
    (TESTDATA / model).mkdir(parents=True, exist_ok=True)
    (TESTDATA / model / "tokenizer.json").write_text(tokenizer.to_str() + "\n", encoding="utf-8")


def main() -> None:
    pages = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
    lines = [line for page in pages for line in page.read_text(encoding="utf-8").splitlines() if line]
    bert = wordpiece(lines)
    save(bert, "tiny-bert-reranker")
    # As all-MiniLM's does. Both settings must be ignored.
    bert.enable_truncation(16)
    bert.enable_padding(length=16)
    save(bert, "tiny-bert-embedder")
    save(unigram(lines), "tiny-deberta-nli")


if __name__ == "__main__":
    main()
