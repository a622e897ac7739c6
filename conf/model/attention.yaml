description: A small transformer whose attention ranks the inputs (needs PyTorch)
estimator: alloyflow.learn.models.attention.AttentionRegressor
requires: attention
params:
  layers: 1
  heads: 2
  head_width: 8
  learning_rate: 0.015
  l2: 0.0005
  dropout: 0.1
  focus: 0.005   # how hard the attention is pushed onto few inputs
  batch_size: 32
  steps: 500     # batches at most
  patience: 150  # batches without progress on the alloys held back
  device: auto   # a GPU where there is one; or cpu, cuda, mps
quick: {steps: 60}
space:
  layers: {low: 1, high: 3}
  learning_rate: {low: 0.003, high: 0.03, log: true}
  l2: {low: 0.00001, high: 0.01, log: true}
  focus: {low: 0.001, high: 0.03, log: true}
even_inputs: true
