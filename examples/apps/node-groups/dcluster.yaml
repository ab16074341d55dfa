apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: dcluster
  namespace: pre-prod
spec:
  serviceName: dcluster
  selector:
    matchLabels:
      app.kubernetes.io/name: dcluster
  template:
    metadata:
      labels:
        app.kubernetes.io/name: dcluster
    spec:
      containers:
        - name: dcluster
          image: registry.example.com/dcluster:1.4.2
