description: The weighted median of shallow trees, each grown on the rows that the last found hard.
estimator: sklearn.ensemble.AdaBoostRegressor
params: {n_estimators: 50, learning_rate: 1.0}
quick: {n_estimators: 10}
space:
  n_estimators: {low: 20, high: 200, log: true}
  learning_rate: {low: 0.03, high: 2.0, log: true}
  loss: {choices: [linear, square, exponential]}
