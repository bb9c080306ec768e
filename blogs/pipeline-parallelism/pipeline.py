"""Train eight linear layers on noise, in a pipeline of two stages."""

import deepspeed
import torch
from deepspeed.pipe import LayerSpec, PipelineModule

deepspeed.init_distributed()
layers = [LayerSpec(torch.nn.Linear, 256, 256) for _ in range(8)]
model = PipelineModule(layers, num_stages=2, loss_fn=torch.nn.MSELoss())

noise = torch.randn(1024, 256)
engine, *_ = deepspeed.initialize(
    model=model,
    model_parameters=model.parameters(),
    training_data=torch.utils.data.TensorDataset(noise, noise),
    config="pipeline.json",
)
for _ in range(10):
    engine.train_batch()
