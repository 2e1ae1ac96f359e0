"""Converts a checkpoint for transformers.js, as its own scripts do: `convert.py CHECKPOINT TASK FOLDER`."""

import shutil
import sys
from pathlib import Path

import torch  # noqa: F401 (first, so that it loads its own C++ library)
from onnxruntime.quantization import QuantType, quantize_dynamic
from optimum.exporters.onnx import main_export

checkpoint, task, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
# Post-processing would tie the output layer to the embeddings again, and so keep it from being quantised.
main_export(checkpoint, folder, task=task, no_post_process=True, do_validation=False)
# transformers.js looks for the chat template where the checkpoint has it.
shutil.copy(Path(checkpoint) / "tokenizer_config.json", folder)
(folder / "onnx").mkdir(exist_ok=True)
quantize_dynamic(folder / "model.onnx", folder / "onnx/model_quantized.onnx", weight_type=QuantType.QInt8)
for full in folder.glob("model.onnx*"):
    full.unlink()
