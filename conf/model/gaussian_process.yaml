description: A Gaussian process with a length scale per input and an error shared within each alloy.
estimator: alloyflow.learn.models.gaussian_process.GaussianProcess
params: {kernel: matern32, alpha: 0.0001}
quick: {steps: 15}
# The length scales and the noise are learned in each fit, so little is left to search.
space:
  kernel: {choices: [matern32, matern52, rbf]}
  alpha: {low: 0.0001, high: 0.3, log: true}
