description: The column's median.
estimator: sklearn.impute.SimpleImputer
params: {strategy: median, keep_empty_features: true}
