apiVersion: apps/v1
kind: Deployment
metadata:
  name: fp-async
  namespace: pre-prod
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: fp-async
  template:
    metadata:
      labels:
        app.kubernetes.io/name: fp-async
    spec:
      containers:
        - name: fp-async
          image: registry.example.com/fp-async:1.4.2
