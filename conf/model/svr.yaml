description: Support vector regression with an RBF kernel.
estimator: sklearn.svm.SVR
params: {kernel: rbf, C: 10.0, epsilon: 0.05, gamma: scale}
space:
  C: {low: 0.1, high: 300.0, log: true}
  epsilon: {low: 0.005, high: 0.5, log: true}
  gamma: {low: 0.001, high: 1.0, log: true}
scale_inputs: standard
scale_target: true
even_inputs: true
