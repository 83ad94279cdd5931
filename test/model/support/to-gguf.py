"""Downloads a model of the Llama architecture by name, and writes it as GGUF.

Usage: to-gguf.py <name> <file>

llama.cpp's own converter needs PyTorch, and is not in its packages. This one needs only
`gguf` and `huggingface_hub`, and reads only what SmolLM2 has: one file of bfloat16 weights.
"""

import json
import os
import sys
from pathlib import Path

import gguf
import numpy
from huggingface_hub import hf_hub_download

name, target = sys.argv[1:]


def read_json(file):
    return json.loads(Path(hf_hub_download(name, file)).read_text(encoding="utf-8"))


def read_weights():
    data = Path(hf_hub_download(name, "model.safetensors")).read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    for key, entry in json.loads(data[8:start]).items():
        if key == "__metadata__":
            continue
        assert entry["dtype"] == "BF16", f"{key} is not bfloat16"
        begin, end = entry["data_offsets"]
        halves = numpy.frombuffer(data[start + begin : start + end], numpy.uint16)
        yield key, (halves.astype(numpy.uint32) << 16).view(numpy.float32).reshape(entry["shape"])


def interleaved(weights, heads):
    """llama.cpp rotates neighbouring pairs of a head, where Transformers rotates its two halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


config = read_json("config.json")
tokenizer = read_json("tokenizer.json")
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

writer = gguf.GGUFWriter(f"{target}.part", "llama")
writer.add_name(name)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
kinds = gguf.TokenType
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([kinds.CONTROL if token in special else kinds.NORMAL for token in tokens])
writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for key, weights in read_weights():
    kind = key.split(".")[-2]
    if kind in heads:
        weights = interleaved(weights, heads[kind])
    form = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
    tensor = names.get_name(key, try_suffixes=[".weight"])
    writer.add_tensor(tensor, gguf.quantize(weights, form), raw_dtype=form)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
os.replace(f"{target}.part", target)
