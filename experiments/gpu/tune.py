#!/usr/bin/env python3
"""The largest batch of train.py's models, by Lightning's tuner, which may take off a margin of 5%.

Usage: tune.py transformer|resnet
"""

import sys
import tempfile

import lightning
import torch
from lightning.pytorch.tuner import Tuner

import train


class Model(lightning.LightningModule):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.batch_size = 2
        self.network = train.network(name)

    def training_step(self, batch: torch.Tensor) -> torch.Tensor:
        return train.loss(self.network, self.name, len(batch))

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return train.optimizer(self.network)

    def train_dataloader(self) -> object:
        return torch.utils.data.DataLoader(range(1 << 24), batch_size=self.batch_size)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        trainer = lightning.Trainer(devices=1, default_root_dir=folder, logger=False,
                                    enable_checkpointing=False, enable_progress_bar=False)
        print(Tuner(trainer).scale_batch_size(Model(sys.argv[1]), mode="binsearch"))


if __name__ == "__main__":
    main()
