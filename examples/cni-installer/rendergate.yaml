# No policies: Pod Security alone decides.
cluster: [cluster.yaml]
