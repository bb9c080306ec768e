"""Train a stack of linear layers on noise, and print the peak memory."""

import argparse

import deepspeed
import torch
from deepspeed.accelerator import get_accelerator

parser = argparse.ArgumentParser()
parser.add_argument("config")
parser.add_argument("--width", type=int, default=4096)
parser.add_argument("--local_rank", type=int)  # The launcher adds it.
args = parser.parse_args()

layers = [torch.nn.Linear(args.width, args.width) for _ in range(24)]
model = torch.nn.Sequential(*layers)
engine, *_ = deepspeed.initialize(
    model=model, model_parameters=model.parameters(), config=args.config
)

shape = (engine.train_micro_batch_size_per_gpu(), args.width)
for _ in range(20):
    batch = torch.randn(shape, dtype=torch.bfloat16, device=engine.device)
    loss = torch.nn.functional.mse_loss(engine(batch), batch)
    engine.backward(loss)
    engine.step()

peak = get_accelerator().max_memory_allocated()
print(f"rank {engine.global_rank}: {peak / 1e9:.2f} GB at most")
