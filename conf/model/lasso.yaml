description: Least squares that sets weak coefficients to zero.
estimator: sklearn.linear_model.Lasso
params: {alpha: 0.01, max_iter: 10000}
space:
  alpha: {low: 0.0001, high: 0.5, log: true}
scale_inputs: standard
scale_target: true
