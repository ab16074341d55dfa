apiVersion: rendergate/v1
kind: NodeGroup
metadata:
  name: pre-prod
spec:
  labels:
    dedicated-asg-4-ns: pre-prod
  taints:
    - {key: dedicated-asg-4-ns, value: pre-prod, effect: NoSchedule}
  exclusive: true
  match:
    any:
      - resources:
          namespaces: [pre-prod]
