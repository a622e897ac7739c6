description: One regression tree.
estimator: sklearn.tree.DecisionTreeRegressor
params: {min_samples_leaf: 2}
space:
  max_depth: {low: 2, high: 24, log: true}
  min_samples_leaf: {low: 1, high: 16, log: true}
takes_blanks: true
monotonic_param: monotonic_cst
