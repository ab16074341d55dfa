apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: pre-prod-mtype
spec:
  rules:
    - name: place
      match:
        any:
          - resources:
              kinds: [Pod]
              namespaces: [pre-prod]
              selector:
                matchExpressions:
                  - key: app.kubernetes.io/name
                    operator: In
                    values: [fp-async, fp-cron, dcluster, sdg-apiserver]
      mutate:
        patchStrategicMerge:
          spec:
            tolerations:
              - {key: dedicated-asg-4-ns, operator: Equal, value: pre-prod, effect: NoSchedule}
              - {key: dedicated-node-type, operator: Equal, value: mtype, effect: NoSchedule}
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                    - matchExpressions:
                        - {key: dedicated-asg-4-ns, operator: In, values: [pre-prod]}
                        - {key: dedicated-node-type, operator: In, values: [mtype]}
