apiVersion: v1
kind: Namespace
metadata:
  name: pre-prod
---
apiVersion: v1
kind: Node
metadata:
  name: general-1
  labels:
    kubernetes.io/os: linux
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: pre-prod-1
  labels:
    kubernetes.io/os: linux
    dedicated-asg-4-ns: pre-prod
spec:
  taints:
    - {key: dedicated-asg-4-ns, value: pre-prod, effect: NoSchedule}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: pre-prod-mtype-1
  labels:
    kubernetes.io/os: linux
    dedicated-asg-4-ns: pre-prod
    dedicated-node-type: mtype
spec:
  taints:
    - {key: dedicated-asg-4-ns, value: pre-prod, effect: NoSchedule}
    - {key: dedicated-node-type, value: mtype, effect: NoSchedule}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
