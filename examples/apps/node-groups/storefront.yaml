apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: pre-prod
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: storefront
  template:
    metadata:
      labels:
        app.kubernetes.io/name: storefront
    spec:
      tolerations:
        - {key: spot, operator: Exists, effect: NoSchedule}
      containers:
        - name: storefront
          image: registry.example.com/storefront:1.4.2
