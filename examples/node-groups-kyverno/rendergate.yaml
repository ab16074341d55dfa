policies: [policies]
cluster: [../node-groups/cluster.yaml]
