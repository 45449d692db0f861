"""Writes what Hugging Face's tokenizers make of some texts. Run it through tokens.sh."""

import argparse
import json
import os
import random
import struct
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

import tokenizers
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

TINY = Path("internal/infer/testdata")
TESTDATA = Path("internal/infer/tokenizer/testdata")


def load_tokenizers() -> Iterator[tuple[str, Tokenizer]]:
    for entry in json.loads((TESTDATA / "tokenizers.json").read_bytes()):
        if "hub" in entry:
            name, revision = entry["hub"].split("@")
            path = Path(hf_hub_download(name, "tokenizer.json", revision=revision))
        else:
            path = TINY / entry["tiny"] / "tokenizer.json"
        tokenizer = Tokenizer.from_str(json.dumps(json.loads(path.read_bytes()) | entry.get("with", {})))
        tokenizer.no_padding()
        yield entry["name"], tokenizer


def checksum(tokenizer: Tokenizer, texts: list[str], i: int) -> str:
    """Sums up a text alone and paired with the next, whole and cut. The Go test does the same."""
    total = 0
    for second in (None, texts[(i + 1) % len(texts)]):
        tokenizer.no_truncation()
        whole = tokenizer.encode(texts[i], second)
        # A much lower limit is slow, since the library also builds all that overflows.
        tokenizer.enable_truncation(6 + len(whole) * (2 + i % 7) // 10)
        for e in (whole, tokenizer.encode(texts[i], second)):
            numbers = [*e.ids, *e.type_ids, int(len(e) < len(whole))]
            total = zlib.crc32(struct.pack(f"<{len(numbers)}i", *numbers), total)
    return f"{total:08x}"


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def public_texts(data: Path) -> list[str]:
    texts: set[str] = set()
    for path in data.rglob("*"):
        if path.suffix in (".txt", ".md"):
            texts.update(path.read_text(encoding="utf-8").splitlines())
        elif path.suffix == ".jsonl":
            texts.update(strings_in([json.loads(line) for line in path.read_bytes().splitlines()]))
    return sorted(text[:400] for text in texts if len(text) > 12)


def wide_texts(own: list[str]) -> list[str]:
    rng = random.Random(1)

    def scrap() -> str:
        text = rng.choice(own)
        start = rng.randrange(len(text) + 1)
        return rng.choice([text[:20], text[start : start + 6], text[start : start + 1] * rng.randrange(9), " "])

    texts = ["".join(scrap() for _ in range(rng.randrange(1, 10))) for _ in range(5000)]
    # Past these planes and tags there are only ideographs and private use.
    points = [*range(0xD800), *range(0xE000, 0x20000), *range(0xE0000, 0xE0200), *range(0x20000, 0x110000, 997)]
    # Capitals newer than Python's tables, and Go's, are a known difference.
    lower = tokenizers.normalizers.Lowercase().normalize_str
    points = [p for p in points if lower(chr(p)) == chr(p).lower()]
    texts += [" ".join(f"a{chr(p)}b" for p in points[i : i + 32]) for i in range(0, len(points), 32)]
    if data := os.environ.get("RAGTEST_DATA"):
        public = public_texts(Path(data))
        texts += rng.sample(public, min(len(public), 6000))
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wide", type=Path, help="write many more texts, and their checksums, to this folder")
    wide: Path | None = parser.parse_args().wide
    texts: list[str] = [json.loads(line) for line in (TESTDATA / "texts.jsonl").read_bytes().splitlines()]
    if wide:
        texts = wide_texts(texts)
        (wide / "texts.jsonl").write_text("".join(json.dumps(text) + "\n" for text in texts))
    lines = [f"# made by .ci/models/tokens.sh with tokenizers {tokenizers.__version__}\n"]
    for name, tokenizer in load_tokenizers():
        print(f"{name}: {len(texts)} texts", file=sys.stderr)
        lines.append(" ".join([name, *(checksum(tokenizer, texts, i) for i in range(len(texts)))]) + "\n")
    ((wide or TESTDATA) / "checksums.txt").write_text("".join(lines))


if __name__ == "__main__":
    main()
