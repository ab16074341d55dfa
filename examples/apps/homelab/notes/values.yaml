replicas: 1
image:
  repository: registry.example.com/notes
  tag: 2.3.1
resources:
  limits: {cpu: 250m, memory: 128Mi}
