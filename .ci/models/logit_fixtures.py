"""Writes what transformers makes of some token IDs, in float32. Run it through logits.sh."""

import json
import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

TINY = Path("internal/infer/testdata")
TESTDATA = Path("internal/infer/encoder/testdata")

REAL = {
    "entailment": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "multilingual-entailment": "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7@b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    "reranking": "cross-encoder/ms-marco-MiniLM-L6-v2@233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "embedding": "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "multilingual-embedding": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}

TIMETABLE = " ".join(
    f"Ferry {n} leaves pier {n % 4 + 1} at {6 + n}:15 and carries {40 + 7 * n} passengers." for n in range(1, 20)
)
PAIRS = [
    ("Refunds are paid within 14 days of the return.", "You get your money back in two weeks at most."),
    ("The Basic plan has 5 GB of storage.", "The Basic plan comes with 50 GB."),
    ("Die Fähre fährt im Winter nur sonntags.", "冬季渡轮只在周日运行。"),
    (TIMETABLE, "The third ferry takes 61 people."),
]

Input = tuple[list[int], list[int]]  # token IDs and token types


def real_inputs(folder: Path) -> Iterator[Input]:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    encodings = [tokenizer.encode(first, second) for first, second in PAIRS]
    assert 256 < len(encodings[-1].ids) <= 512
    return ((e.ids, e.type_ids) for e in encodings)


def random_inputs(*lengths: int) -> Iterator[Input]:
    draw = random.Random(1)
    for length in lengths:
        yield [draw.randrange(2048) for _ in range(length)], [int(2 * i >= length) for i in range(length)]


def rounded(values: torch.Tensor) -> list[float]:
    return [round(value, 6) for value in values.tolist()]


def write(name: str, cases: Sequence[Mapping[str, object]]) -> None:
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
    (TESTDATA / f"{name}.json").write_text(f"[\n{lines}\n]\n")


def write_outputs(name: str, folder: Path, inputs: Iterator[Input]) -> None:
    classifies = AutoConfig.from_pretrained(folder).architectures[0].endswith("Classification")
    kind = AutoModelForSequenceClassification if classifies else AutoModel
    model = kind.from_pretrained(folder, dtype=torch.float32).eval()
    cases = []
    for ids, types in inputs:
        output = model(torch.tensor([ids]), token_type_ids=torch.tensor([types]), output_hidden_states=True)
        case: dict[str, object] = {"ids": ids, "types": types}
        if classifies:
            case["logits"] = rounded(output.logits[0])
        if not classifies or name not in REAL:
            case["mean"] = rounded(output.hidden_states[-1][0].mean(0))
        if name not in REAL:
            case["first"] = rounded(output.hidden_states[-1][0, 0])
        cases.append(case)
    write(name, cases)


def write_buckets() -> None:
    cases = []
    for per_side, reach, tokens in ((256, 512, 512), (8, 20, 40)):
        distances = torch.arange(tokens - 1, -tokens, -1)
        buckets = make_log_bucket_position(distances, per_side, reach).long() + per_side
        cases.append({"perSide": per_side, "reach": reach, "buckets": buckets.clamp(0, 2 * per_side - 1).tolist()})
    write("buckets", cases)


def main() -> None:
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    write_buckets()
    for folder in sorted(TINY.glob("tiny-*")):
        # The lengths lie about the edges of tiles, blocks and buckets.
        write_outputs(folder.name, folder, random_inputs(1, 2, 7, 13, 25, 32, 33))
        write_outputs(f"{folder.name}-long", folder, random_inputs(130, 512))
    if "--tiny" in sys.argv:
        return
    for name, pinned in REAL.items():
        repository, revision = pinned.split("@")
        files = ["config.json", "tokenizer.json", "model.safetensors"]
        folder = Path(snapshot_download(repository, revision=revision, allow_patterns=files))
        write_outputs(name, folder, real_inputs(folder))


if __name__ == "__main__":
    main()
