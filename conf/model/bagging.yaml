description: The mean of trees grown on samples of the rows and of the inputs.
estimator: sklearn.ensemble.BaggingRegressor
params: {n_estimators: 50}
quick: {n_estimators: 10}
space:
  n_estimators: {low: 10, high: 200, log: true}
  max_samples: {low: 0.5, high: 1.0}
  max_features: {low: 0.5, high: 1.0}
  bootstrap: {choices: [true, false]}
takes_blanks: true
