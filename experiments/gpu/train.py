#!/usr/bin/env python3
"""Three steps of training at one batch size.

Usage: train.py transformer|resnet BATCH
"""

import sys

import torch

STEPS = 3  # As many as Lightning's tuner tries.
CLASSES = 1000
SAMPLES = {"transformer": (512, 768), "resnet": (3, 224, 224)}
DEVICE = "cuda" if torch.cuda.device_count() else "cpu"


def network(name: str) -> torch.nn.Module:
    if name == "resnet":
        import torchvision
        return torchvision.models.resnet50()
    layer = torch.nn.TransformerEncoderLayer(768, 12, 3072, batch_first=True)
    return torch.nn.Sequential(torch.nn.TransformerEncoder(layer, 12), torch.nn.Linear(768, CLASSES))


def optimizer(model: torch.nn.Module) -> torch.optim.Optimizer:
    return torch.optim.AdamW(model.parameters())


def loss(model: torch.nn.Module, name: str, batch: int) -> torch.Tensor:
    """Of a batch that is made on the device, so that neither tool waits for data."""
    scores = model(torch.randn(batch, *SAMPLES[name], device=DEVICE)).reshape(-1, CLASSES)
    return torch.nn.functional.cross_entropy(scores, torch.randint(CLASSES, [len(scores)], device=DEVICE))


def main() -> None:
    name, batch = sys.argv[1], int(sys.argv[2])
    model = network(name).to(DEVICE)
    steps = optimizer(model)
    for _ in range(STEPS):
        steps.zero_grad()
        value = loss(model, name, batch)
        value.backward()
        steps.step()
    print(f"loss {value.item():.1f}")


if __name__ == "__main__":
    main()
