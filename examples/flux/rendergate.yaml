policies: [policies]
cluster: [cluster.yaml]
