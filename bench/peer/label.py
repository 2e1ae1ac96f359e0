"""The paper's labelling loop: two full passes for each passage. Reads a job as JSON, and prints the result as JSON."""

import json
import sys
import time
from functools import cache

import torch
from transformers import AutoModelForCausalLM

job = json.load(sys.stdin)


@torch.inference_mode()
def answer_logits(model, prompts, answer):
    """Prompts are padded on the left, so that only the answer's rows need go through the output layer."""
    rows = [prompt + answer[:-1] for prompt in prompts]
    longest = max(map(len, rows))
    ids = torch.tensor([[0] * (longest - len(row)) + row for row in rows])
    mask = torch.tensor([[0] * (longest - len(row)) + [1] * len(row) for row in rows])
    positions = (mask.cumsum(1) - 1).clamp(min=0)
    output = model(ids, attention_mask=mask, position_ids=positions, logits_to_keep=len(answer), use_cache=False)
    return output.logits.float()


def label(model, questions, batch):
    started, surprises = time.perf_counter(), []
    for question in questions:
        answer = question["answer"]
        for first in range(0, len(question["prompts"]), batch):
            prompts = question["prompts"][first : first + batch]
            seen = answer_logits(model, prompts, answer)
            blind = answer_logits(model, [question["without"]] * len(prompts), answer)
            mixed = ((1 + job["alpha"]) * seen - job["alpha"] * blind).log_softmax(-1)
            surprises += (-mixed[:, range(len(answer)), answer].mean(1)).tolist()
    return {"rate": len(surprises) / (time.perf_counter() - started), "logPerplexities": surprises}


models = {
    name: AutoModelForCausalLM.from_pretrained(job["checkpoint"], dtype=getattr(torch, name))
    for name in ("float32", "bfloat16")
}
first = job["questions"][0]


@cache
def trial(name, batch, threads, count=4):
    torch.set_num_threads(threads)
    return label(models[name], [{**first, "prompts": first["prompts"][:count]}], batch)["rate"]


default = torch.get_num_threads()
for model in models.values():
    answer_logits(model, [first["without"][-16:]], first["answer"])
precision = max(models, key=lambda name: trial(name, 1, default, 1))
batch = max((1, 4), key=lambda size: trial(precision, size, default))
tuned = max({default, job["cores"], max(1, job["cores"] // 2)}, key=lambda count: trial(precision, batch, count))
results = {}
for threads in {default, tuned}:
    torch.set_num_threads(threads)
    results[threads] = {**label(models[precision], job["questions"], batch), "threads": threads}
print(json.dumps({"precision": precision, "batch": batch, "default": results[default], "tuned": results[tuned]}))
