"""The model file: one safetensors file that holds a whole run. docs/model-file.md is its spec."""

import hashlib
import json
from dataclasses import replace

import safetensors.torch
import torch

from bigram_tui.corpus.corpus import Corpus, Origin
from bigram_tui.engine import migrations
from bigram_tui.engine.history import History
from bigram_tui.engine.run import Run
from bigram_tui.engine.torch_state import check_device
from bigram_tui.errors import InputError
from bigram_tui.files import is_model
from bigram_tui.settings import Reading, Training

FORMAT = 2
APP = "bigram-tui"
HOLDS_THE_LIST = "it holds the whole word list too"


def checksum(tensors: dict[str, torch.Tensor]) -> str:
    digest = hashlib.sha256()
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype} {list(tensor.shape)}\n".encode())
        digest.update(tensor.numpy().tobytes())
    return digest.hexdigest()


def as_tensor(text: str) -> torch.Tensor:
    return torch.frombuffer(bytearray(text.encode("utf-8", "surrogatepass")), dtype=torch.uint8)


def as_text(tensor: torch.Tensor) -> str:
    return tensor.numpy().tobytes().decode("utf-8", "surrogatepass")


def dump(run: Run) -> bytes:
    corpus, model = run.corpus, run.model
    about = {
        "source": corpus.source,
        "notes": corpus.notes,
        "reading": corpus.origin.reading.given(),
        "checksums": corpus.origin.checksums,
        "asked": model.asked.given(),
        "settings": model.settings.given(),
        "seconds": run.seconds,
        "stride": run.stride,
    }
    tensors = {
        f"model.{name}": tensor.cpu().contiguous() for name, tensor in model.tensors().items()
    }
    tensors |= {
        "about": as_tensor(json.dumps(about)),
        "words": as_tensor("\n".join(corpus.words)),
        "held_out": torch.tensor(run.held, dtype=torch.int64),
        "history": torch.tensor(run.history.curve),
    }
    if corpus.encoded.weights is not None:
        tensors["weights"] = torch.tensor(corpus.encoded.weights, dtype=torch.float64)
    metadata = {"app": APP, "format": str(FORMAT), "sha256": checksum(tensors)}
    return safetensors.torch.save(tensors, metadata)


def parse(data: bytes, name: str, device: str = "cpu") -> Run:
    check_device(device)
    if not is_model(data) and not name.endswith(".safetensors"):
        raise InputError(f"{name} is a list, not a saved model, or else it is damaged")
    try:
        metadata = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")]).get("__metadata__")
        if not metadata or metadata.get("app") != APP:
            raise InputError(f"{name} is not a bigram-tui model: open one that it saved")
        if int(metadata["format"]) > FORMAT:
            raise InputError(
                f"{name} has format {metadata['format']}, and this version reads up to {FORMAT}: "
                "upgrade bigram-tui"
            )
        tensors = safetensors.torch.load(data)
        if checksum(tensors) != metadata["sha256"]:
            raise ValueError("wrong checksum")
        return rebuild(tensors, int(metadata["format"]), device)
    except InputError:
        raise
    except Exception as error:  # whatever is wrong inside, the way out is the same
        raise InputError(f"{name} is damaged or cut short: copy or save it again") from error


def rebuild(tensors: dict[str, torch.Tensor], version: int, device: str) -> Run:
    about = json.loads(as_text(tensors["about"]))
    weights = tensors["weights"].numpy() if "weights" in tensors else None
    words = as_text(tensors["words"]).split("\n")
    if version == 1:
        about = migrations.about_from_format_1(about)
    origin = Origin(Reading(**about["reading"]), tuple(about["checksums"]))
    corpus = Corpus(words, about["source"], weights, about["notes"], origin)
    settings = replace(Training(**about["settings"]), device=device)
    run = Run(corpus, settings, held=tensors["held_out"].numpy(), stride=int(about["stride"]))
    run.model.asked = replace(Training(**about["asked"]), device=device)
    own = {k.removeprefix("model."): t for k, t in tensors.items() if k.startswith("model.")}
    run.model.load(migrations.tensors_from_format_1(run, own) if version == 1 else own)
    run.history = History(tensors["history"].numpy())
    run.seconds = float(about["seconds"])
    return run
