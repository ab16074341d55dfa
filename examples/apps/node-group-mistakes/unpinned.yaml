# Tolerates the pre-prod nodes, but nothing keeps it on them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: unpinned
  namespace: default
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: unpinned
  template:
    metadata:
      labels:
        app.kubernetes.io/name: unpinned
    spec:
      tolerations:
        - {key: dedicated-asg-4-ns, value: pre-prod, effect: NoSchedule}
      containers:
        - name: app
          image: registry.example.com/app:1.4.2
