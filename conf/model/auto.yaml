description: A blend of unlike models, weighted inside each fold. It needs no tuning.
members:
  gaussian_process:
    estimator: alloyflow.learn.models.gaussian_process.GaussianProcess
    quick: {steps: 12}
    even_inputs: true
    even_target: true
  extra_trees:
    estimator: sklearn.ensemble.ExtraTreesRegressor
    params: {n_estimators: 50}
    quick: {n_estimators: 15}
    space:
      max_features: {low: 0.3, high: 1.0}
      min_samples_leaf: {low: 1, high: 8, log: true}
    even_inputs: true
    takes_blanks: true
    monotonic_param: monotonic_cst
  boosting:
    estimator: lightgbm.LGBMRegressor
    params:
      # Huber's loss keeps a wrong cell from pulling on its neighbours.
      objective: huber
      alpha: 0.3
      extra_trees: true
      n_estimators: 300
      learning_rate: 0.15
      num_leaves: 12
      min_child_samples: 4
      min_data_in_bin: 1
      colsample_bytree: 0.7
      reg_lambda: 1.0
      force_col_wise: true
      deterministic: true
      verbose: -1
    quick: {n_estimators: 60, learning_rate: 0.4}
    space:
      learning_rate: {low: 0.03, high: 0.4, log: true}
      num_leaves: {low: 4, high: 48, log: true}
      min_child_samples: {low: 2, high: 20, log: true}
    scale_target: true
    even_inputs: true
    even_target: true
    takes_blanks: true
    monotonic_param: monotone_constraints
