description: A small neural network, trained by L-BFGS, Adam, RMSprop or SGD.
estimator: alloyflow.learn.models.network.Network
params: {layers: 1, units: 64, solver: lbfgs, alpha: 1.0, learning_rate: 0.003, max_iter: 300}
quick: {units: 16, max_iter: 50}
space:
  layers: {low: 1, high: 2}
  units: {low: 8, high: 100, log: true}
  solver: {choices: [lbfgs, adam, rmsprop, sgd]}
  alpha: {low: 0.001, high: 10.0, log: true}
  learning_rate: {low: 0.0005, high: 0.03, log: true}
scale_inputs: standard
scale_target: true
even_inputs: true
