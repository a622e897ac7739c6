description: LightGBM's leaf-wise gradient boosting.
estimator: lightgbm.LGBMRegressor
params:
  n_estimators: 300
  learning_rate: 0.05
  num_leaves: 16
  # LightGBM's own 20 rows per leaf would predict a constant on a small table.
  min_child_samples: 3
  min_data_in_bin: 1
  subsample: 0.8
  subsample_freq: 1
  colsample_bytree: 0.8
  reg_lambda: 1.0
  # Left open, the layout is picked by a timing test, and results can differ from run to run.
  force_col_wise: true
  deterministic: true
  verbose: -1
quick: {n_estimators: 40, learning_rate: 0.2}
space:
  n_estimators: {low: 50, high: 600}
  learning_rate: {low: 0.01, high: 0.3, log: true}
  num_leaves: {low: 4, high: 64, log: true}
  min_child_samples: {low: 2, high: 20, log: true}
  subsample: {low: 0.5, high: 1.0}
  colsample_bytree: {low: 0.4, high: 1.0}
takes_blanks: true
monotonic_param: monotone_constraints
