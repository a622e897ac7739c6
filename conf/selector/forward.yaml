description: Add inputs one at a time while the score on held-out alloys improves
estimator: alloyflow.learn.selectors.ForwardSelector
params:
  min_gain: 0.005  # in Q²
  most: 15         # inputs added to those in selector.keep
  folds: 5
