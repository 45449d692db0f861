"""Prints random rankings and what trec_eval makes of them. Run it through fixtures.sh."""

import json
import random
import sys

import pytrec_eval


def trec_eval(documents: list[str], grades: dict[str, int], measure: str) -> float:
    run = {document: float(-rank) for rank, document in enumerate(documents)}
    evaluator = pytrec_eval.RelevanceEvaluator({"q": grades}, {measure})
    (value,) = evaluator.evaluate({"q": run})["q"].values()
    return value


def random_case(rng: random.Random) -> dict[str, object]:
    pool = [f"d{i}" for i in range(rng.choice([3, 12, 30, 60]))]
    retrieved = rng.choices(pool, k=rng.randint(1, 30))
    judged = rng.sample(pool, rng.randint(1, min(len(pool), rng.choice([2, 20]))))
    grades = {document: rng.choice([-1, 0, 1, 1, 1, 2, 3]) for document in judged}
    grades[judged[0]] = max(grades[judged[0]], 0)  # trec_eval needs one that is not negative
    distinct = list(dict.fromkeys(retrieved))
    return {
        "retrieved": " ".join(retrieved),
        "grades": grades,
        "hit": trec_eval(distinct, grades, "success.1000"),
        "mrr": trec_eval(distinct[:10], grades, "recip_rank"),
        "ndcg": trec_eval(distinct, grades, "ndcg_cut.10"),
    }


def main() -> None:
    rng = random.Random(1)
    cases = [json.dumps(random_case(rng), separators=(",", ":")) for _ in range(int(sys.argv[1]))]
    print("[\n" + ",\n".join(cases) + "\n]")


if __name__ == "__main__":
    main()
