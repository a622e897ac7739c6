description: The mean of the most similar rows that have the value.
estimator: alloyflow.learn.imputers.neighbours.NeighbourImputer
params: {n_neighbors: 5}
