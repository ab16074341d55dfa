apiVersion: apps/v1
kind: Deployment
metadata:
  name: sdg-apiserver
  namespace: pre-prod
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: sdg-apiserver
  template:
    metadata:
      labels:
        app.kubernetes.io/name: sdg-apiserver
    spec:
      containers:
        - name: sdg-apiserver
          image: registry.example.com/sdg-apiserver:1.4.2
