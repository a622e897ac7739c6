description: Chained equations by least squares.
estimator: alloyflow.learn.imputers.mice.Mice
params: {regression: linear, tol: 0.001, max_iter: 100}
quick: {max_iter: 10}
