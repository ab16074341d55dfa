apiVersion: v1
kind: Namespace
metadata:
  name: cni
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: installer
  namespace: cni
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: installer
  template:
    metadata:
      labels:
        app.kubernetes.io/name: installer
    spec:
      hostNetwork: true
      containers:
        - name: install
          image: registry.example.com/cni-plugins:1.6.0
          securityContext:
            privileged: true
          volumeMounts:
            - name: cni-bin
              mountPath: /host/opt/cni/bin
      volumes:
        - name: cni-bin
          hostPath:
            path: /opt/cni/bin
