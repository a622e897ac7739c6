description: The mean of trees grown on resampled rows.
estimator: sklearn.ensemble.RandomForestRegressor
params: {n_estimators: 100, max_features: 0.7}
quick: {n_estimators: 20}
space:
  n_estimators: {low: 30, high: 300, log: true}
  max_depth: {low: 3, high: 30, log: true}
  max_features: {low: 0.3, high: 1.0}
  min_samples_leaf: {low: 1, high: 8, log: true}
takes_blanks: true
monotonic_param: monotonic_cst
