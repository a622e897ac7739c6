description: The mean of trees with random thresholds; smoother than a random forest.
estimator: sklearn.ensemble.ExtraTreesRegressor
params: {n_estimators: 100, max_features: 1.0}
quick: {n_estimators: 20}
space:
  max_features: {low: 0.3, high: 1.0}
  min_samples_split: {low: 2, high: 12, log: true}
  min_samples_leaf: {low: 1, high: 8, log: true}
takes_blanks: true
monotonic_param: monotonic_cst
