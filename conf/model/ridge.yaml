description: Least squares with shrunken coefficients.
estimator: sklearn.linear_model.Ridge
params: {alpha: 1.0}
space:
  alpha: {low: 0.001, high: 1000.0, log: true}
scale_inputs: standard
