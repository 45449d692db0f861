"""Writes the fixtures in this folder and the workbook in golden/xlsx/testdata.

Every file holds the pairs of pairs.json, saved by the tool in its name.
versions.txt lists the releases that wrote them. To write them again, install
LibreOffice and run:

    pip install ragas "langchain-community<0.4" deepeval "llama-index-core<0.13" openpyxl
    python make_fixtures.py
"""

import json
import os
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import TypedDict

os.environ.update(
    DEEPEVAL_TELEMETRY_OPT_OUT="1",
    RAGAS_DO_NOT_TRACK="true",
    HF_HUB_OFFLINE="1",
    HF_HUB_DISABLE_TELEMETRY="1",
)

HERE = Path(__file__).resolve().parent


class Pair(TypedDict):
    question: str
    expected: str
    evidence: list[str]
    generated: str
    retrieved: list[str]


PAIRS: list[Pair] = json.loads((HERE / "pairs.json").read_text(encoding="utf-8"))


def write_ragas() -> None:
    from ragas import EvaluationDataset, SingleTurnSample
    from ragas.testset.synthesizers.testset_schema import Testset, TestsetSample

    samples = [
        SingleTurnSample(
            user_input=p["question"],
            reference=p["expected"],
            reference_contexts=p["evidence"],
            response=p["generated"],
            retrieved_contexts=p["retrieved"],
        )
        for p in PAIRS
    ]
    run = EvaluationDataset(samples=samples)
    run.to_csv(HERE / "ragas-run.csv")
    run.to_jsonl(HERE / "ragas-run.jsonl")
    run.to_hf_dataset().to_csv(HERE / "ragas-run-hf.csv")
    run.to_hf_dataset().to_json(HERE / "ragas-run-hf.json")

    unanswered = {"response": None, "retrieved_contexts": None}
    testset = Testset(
        samples=[
            TestsetSample(eval_sample=s.model_copy(update=unanswered), synthesizer_name="single_hop")
            for s in samples
        ]
    )
    testset.to_csv(HERE / "ragas-testset.csv")
    testset.to_jsonl(HERE / "ragas-testset.jsonl")
    frame = testset.to_pandas()
    frame.to_csv(HERE / "ragas-testset-pandas.csv")
    frame.to_csv(HERE / "ragas-testset-pandas.tsv", sep="\t", index=False)
    for orient in ("columns", "index", "records", "split", "table"):
        frame.to_json(HERE / f"ragas-testset-pandas-{orient}.json", orient=orient)


def write_deepeval() -> None:
    from deepeval.dataset import EvaluationDataset, Golden
    from deepeval.test_case import LLMTestCase
    from deepeval.test_case.llm_test_case import RetrievedContextData

    goldens = EvaluationDataset(
        goldens=[
            Golden(
                input=p["question"],
                expected_output=p["expected"],
                context=p["evidence"],
                source_file="library.md",
                additional_metadata={"branch": "north"},
            )
            for p in PAIRS
        ]
    )
    run = EvaluationDataset()
    for p in PAIRS:
        first, *rest = p["retrieved"]
        run.add_test_case(
            LLMTestCase(
                input=p["question"],
                expected_output=p["expected"],
                context=p["evidence"],
                actual_output=p["generated"],
                retrieval_context=[RetrievedContextData(source="library.md", context=first), *rest],
            )
        )
    for kind in ("json", "jsonl", "csv"):
        goldens.save_as(kind, str(HERE), "deepeval-goldens")
        run.save_as(kind, str(HERE), "deepeval-run", include_test_cases=True)


def write_datasets() -> None:
    from datasets import Dataset

    squad = Dataset.from_list(
        [
            {
                "id": f"lib-{i}",
                "context": p["evidence"][0],
                "question": p["question"],
                "answers": {"text": [p["expected"]] * 2, "answer_start": [0, 0]},
            }
            for i, p in enumerate(PAIRS)
        ]
    )
    squad.to_csv(HERE / "datasets-squad.csv")
    squad.to_json(HERE / "datasets-squad.jsonl")


def write_llama_index() -> None:
    from llama_index.core.evaluation import EmbeddingQAFinetuneDataset
    from llama_index.core.llama_dataset import CreatedBy, CreatedByType, LabelledRagDataExample, LabelledRagDataset

    labelled = LabelledRagDataset(
        examples=[
            LabelledRagDataExample(
                query=p["question"],
                query_by=CreatedBy(type=CreatedByType.AI),
                reference_answer=p["expected"],
                reference_contexts=p["evidence"],
            )
            for p in PAIRS
        ]
    )
    labelled.save_json(str(HERE / "llamaindex-labelled.json"))
    labelled.to_pandas().to_csv(HERE / "llamaindex-labelled.csv")

    EmbeddingQAFinetuneDataset(
        queries={f"lib-{i}": p["question"] for i, p in enumerate(PAIRS)},
        corpus={f"node-{i}-{j}": e for i, p in enumerate(PAIRS) for j, e in enumerate(p["evidence"])},
        relevant_docs={f"lib-{i}": [f"node-{i}-{j}" for j in range(len(p["evidence"]))] for i, p in enumerate(PAIRS)},
    ).save_json(str(HERE / "llamaindex-retrieval.json"))


def write_libreoffice() -> None:
    """Types the pairs as a person would, then has LibreOffice save them."""
    from openpyxl import Workbook

    # What a spreadsheet makes of these answers, and the format that shows them as typed.
    typed: dict[str, tuple[float | str, str]] = {"2.50": (2.5, "0.00"), "007": (7, "000"), "21": ("=3*7", "General")}
    book = Workbook()
    sheet = book.active
    sheet.title = "Questions"
    sheet.append(["Library help desk"])
    sheet.merge_cells("A1:D1")
    sheet.append([])
    sheet.append(["Question", "Expected Answer", "Evidence 1", "Evidence 2"])
    for p in PAIRS:
        value, shown = typed.get(p["expected"], (p["expected"], "@"))
        sheet.append([p["question"], value, *p["evidence"]])
        sheet.cell(sheet.max_row, 2).number_format = shown
    book.create_sheet("Notes").append(["Reviewed every spring."])
    book.save("libreoffice.xlsx")

    def convert(target: str, folder: Path) -> None:
        command = ["soffice", "--headless", "--convert-to", target, "--outdir", str(folder), "libreoffice.xlsx"]
        subprocess.run(command, check=True)

    convert("xlsx:Calc MS Excel 2007 XML", HERE.parent.parent / "xlsx" / "testdata")
    convert("csv:Text - txt - csv (StarCalc):59,34,65535", HERE)  # semicolons, UTF-16


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # deepeval keeps state in the working folder
        write_libreoffice()
        write_deepeval()
        write_datasets()
        write_ragas()
        write_llama_index()
    lines = [f"{name} {version(name)}" for name in ("ragas", "deepeval", "datasets", "pandas", "llama-index-core")]
    office = subprocess.run(["soffice", "--version"], check=True, capture_output=True, text=True)
    lines.append(" ".join(office.stdout.split()[:2]))
    (HERE / "versions.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
