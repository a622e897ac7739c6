description: Of each pair of inputs with |r| above the threshold, drop the less useful
estimator: alloyflow.learn.selectors.CorrelationSelector
params:
  threshold: 0.95
  folds: 5
