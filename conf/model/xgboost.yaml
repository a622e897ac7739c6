description: XGBoost's regularised gradient boosting.
estimator: xgboost.XGBRegressor
params:
  n_estimators: 300
  learning_rate: 0.05
  max_depth: 5
  subsample: 0.8
  colsample_bytree: 0.8
  min_child_weight: 2.0
quick: {n_estimators: 40, learning_rate: 0.2}
space:
  n_estimators: {low: 50, high: 600}
  learning_rate: {low: 0.01, high: 0.3, log: true}
  max_depth: {low: 2, high: 10}
  subsample: {low: 0.5, high: 1.0}
  colsample_bytree: {low: 0.4, high: 1.0}
  min_child_weight: {low: 1.0, high: 12.0, log: true}
# XGBoost makes no split that gains less than 1e-6, which would flatten a target such as a creep rate.
scale_target: true
takes_blanks: true
monotonic_param: monotone_constraints
