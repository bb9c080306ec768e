# The DeepSpeed announcements behind this site's articles, dated as DeepSpeed dated them.
# Our own posts join the list by themselves.
- date: 2025-10
  title: DeepSpeed studies CPU core binding for ZenFlow and ZeRO-Offload
  link: https://github.com/deepspeedai/DeepSpeed/blob/master/blogs/zenflow-corebinding/README.md
  tags: [training, offload]

- date: 2025-08
  title: DeepSpeed introduces ZenFlow, which overlaps CPU updates with training
  link: https://pytorch.org/blog/zenflow-stall-free-offloading-engine-for-llm-training/
  tags: [training, offload]

- date: 2024-03
  title: DeepSpeed serves language models with 6-bit weights
  link: https://github.com/deepspeedai/DeepSpeed/blob/master/blogs/deepspeed-fp6/03-05-2024/README.md
  tags: [inference, quantization]

- date: 2020-09-10
  title: DeepSpeed 0.3 brings four ways to train at a larger scale
  link: https://www.microsoft.com/en-us/research/blog/deepspeed-extreme-scale-model-training-for-everyone/
  tags: [training]
  items:
    - title: Pipeline parallelism, for a trillion parameters
      link: https://github.com/deepspeedai/DeepSpeed/blob/master/docs/_posts/2020-09-09-pipeline-parallelism.md
    - title: ZeRO-Offload, for 13 billion on one GPU
      link: https://github.com/deepspeedai/DeepSpeed/blob/master/docs/_posts/2020-09-09-ZeRO-Offload.md
      tags: [offload]
    - title: Sparse attention, for longer sequences
      link: https://github.com/deepspeedai/DeepSpeed/blob/master/docs/_posts/2020-09-08-sparse-attention-news.md
    - title: 1-bit Adam, for slow networks
      link: https://github.com/deepspeedai/DeepSpeed/blob/master/docs/_posts/2020-09-09-onebit-adam-news.md

- date: 2020-05-19
  text: "DeepSpeed releases [stage 2](https://github.com/deepspeedai/DeepSpeed/blob/master/docs/_posts/2020-05-19-zero-stage2.md) of ZeRO, which [splits the gradients too](tutorials/zero.md#sixteen-bytes-a-parameter)"
  tags: [training]

- date: 2020-02-13
  title: Microsoft announces DeepSpeed and ZeRO
  link: https://www.microsoft.com/en-us/research/blog/ZeRO-deepspeed-new-system-optimizations-enable-training-models-with-over-100-billion-parameters/
  tags: [training]
