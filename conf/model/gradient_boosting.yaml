description: Friedman's gradient boosting, as in scikit-learn.
estimator: alloyflow.learn.models.boosting.GradientBoosting
params:
  n_estimators: 200
  learning_rate: 0.06
  max_depth: 4
  subsample: 0.8
  min_samples_split: 6
  min_samples_leaf: 1
quick: {n_estimators: 40, learning_rate: 0.2}
space:
  n_estimators: {low: 50, high: 500}
  learning_rate: {low: 0.01, high: 0.3, log: true}
  max_depth: {low: 2, high: 20, log: true}
  subsample: {low: 0.5, high: 1.0}
  min_samples_split: {low: 2, high: 30}
  min_samples_leaf: {low: 1, high: 10, log: true}
monotonic_param: monotonic_cst
