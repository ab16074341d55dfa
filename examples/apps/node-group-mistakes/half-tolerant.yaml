# Is pinned to the mtype nodes, but tolerates only one of their two taints.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: half-tolerant
  namespace: default
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: half-tolerant
  template:
    metadata:
      labels:
        app.kubernetes.io/name: half-tolerant
    spec:
      nodeSelector: {dedicated-asg-4-ns: pre-prod, dedicated-node-type: mtype}
      tolerations:
        - {key: dedicated-asg-4-ns, value: pre-prod, effect: NoSchedule}
      containers:
        - name: app
          image: registry.example.com/app:1.4.2
