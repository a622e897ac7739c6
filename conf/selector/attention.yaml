description: Keep the inputs that a small transformer attends to most (needs PyTorch)
estimator: alloyflow.learn.selectors.AttentionSelector
requires: attention
params:
  threshold: 0.02  # share of the attention that the inputs in selector.keep leave
  most: 15         # inputs added to those in selector.keep
  network: {}      # parameters of model=attention
quick: {network: {steps: 60}}
