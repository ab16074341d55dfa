apiVersion: apps/v1
kind: Deployment
metadata:
  name: fp-app
  namespace: pre-prod
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: fp-app
  template:
    metadata:
      labels:
        app.kubernetes.io/name: fp-app
    spec:
      containers:
        - name: fp-app
          image: registry.example.com/fp-app:1.4.2
