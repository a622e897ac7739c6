description: Whichever imputer best recovers known cells hidden from it, chosen in each training set.
estimator: alloyflow.learn.imputers.recovery.AutoImputer
params: {rounds: 3}
quick: {rounds: 1}
