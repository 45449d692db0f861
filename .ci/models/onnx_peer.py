"""Runs MiniLM in onnxruntime on one thread, for BenchmarkBesideOnnxruntime. Run it through speed.sh.

For each line of token IDs that it reads, it writes the CPU time and the mean of the tokens' vectors.
"""

import json
import sys
import time

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download


def main() -> None:
    path = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx", revision="751bff37182d3f1213fa05d7196b954e230abad9")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    for line in sys.stdin:
        ids = np.array([json.loads(line)], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        start = time.thread_time_ns()
        vectors = session.run(None, inputs)[0]
        nanoseconds = time.thread_time_ns() - start
        print(json.dumps({"time": nanoseconds, "mean": vectors[0].mean(0).tolist()}), flush=True)


if __name__ == "__main__":
    main()
