apiVersion: rendergate/v1
kind: NodeGroup
metadata:
  name: pre-prod-mtype
spec:
  labels:
    dedicated-asg-4-ns: pre-prod
    dedicated-node-type: mtype
  taints:
    - {key: dedicated-asg-4-ns, value: pre-prod, effect: NoSchedule}
    - {key: dedicated-node-type, value: mtype, effect: NoSchedule}
  exclusive: true
  match:
    any:
      - resources:
          namespaces: [pre-prod]
          selector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [fp-app, fp-async, fp-cron, dcluster, sdg-apiserver]
  # These five match both groups, and the higher priority wins.
  priority: 10
