description: The mean of the nearest rows, weighted by closeness.
estimator: sklearn.neighbors.KNeighborsRegressor
# A search tree gains little with this many inputs, and a saved run cannot hold one.
params: {n_neighbors: 5, weights: distance, p: 1, algorithm: brute}
space:
  n_neighbors: {low: 1, high: 20, log: true}
  weights: {choices: [distance, uniform]}
  p: {choices: [1, 2]}
scale_inputs: standard
even_inputs: true
