"""Writes the tiny models, with random weights. Run it through logits.sh."""

from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    BertModel,
    DebertaV2Config,
    DebertaV2ForSequenceClassification,
    PreTrainedModel,
)

TINY = Path("internal/infer/testdata")
COMMON = {"vocab_size": 2048, "max_position_embeddings": 512, "num_hidden_layers": 2}


def save(name: str, model: PreTrainedModel, dtype: torch.dtype) -> None:
    """Replaces the usual weights, which are so small that a wrong attention would hardly show."""
    random = torch.Generator().manual_seed(1)
    tensors = {}
    for key, usual in sorted(model.state_dict().items()):
        noise = torch.randn(usual.shape, generator=random)
        if key.endswith("LayerNorm.weight"):
            values = 1 + 0.2 * noise
        elif key.endswith("bias"):
            values = 0.1 * noise
        elif "embeddings" in key:
            values = noise * (1 if "word" in key or "rel" in key else 0.3)
        else:
            values = noise * (1.5 if "query" in key or "key" in key else 0.8) / usual.shape[1] ** 0.5
        tensors[key] = values.to(dtype)
    save_file(tensors, TINY / name / "model.safetensors", metadata={"format": "pt"})
    model.config.architectures = [type(model).__name__]
    model.config.to_json_file(TINY / name / "config.json")


def main() -> None:
    embedder = BertConfig(**COMMON, hidden_size=8, num_attention_heads=2, intermediate_size=40)
    save("tiny-bert-embedder", BertModel(embedder), torch.float32)

    reranker = BertConfig(**COMMON, hidden_size=12, num_attention_heads=2, intermediate_size=33, num_labels=1)
    save("tiny-bert-reranker", BertForSequenceClassification(reranker), torch.bfloat16)

    nli = DebertaV2Config(
        **COMMON,
        hidden_size=12,
        num_attention_heads=3,
        intermediate_size=48,
        id2label=dict(enumerate(["entailment", "neutral", "contradiction"])),
        relative_attention=True,
        position_buckets=256,
        position_biased_input=False,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
    )
    save("tiny-deberta-nli", DebertaV2ForSequenceClassification(nli), torch.float16)


if __name__ == "__main__":
    main()
