# The merge replaces the tolerations and node affinity that a workload already has.
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: pre-prod
spec:
  rules:
    - name: place
      match:
        any:
          - resources:
              kinds: [Pod]
              namespaces: [pre-prod]
      exclude:
        any:
          - resources:
              selector:
                matchExpressions:
                  - key: app.kubernetes.io/name
                    operator: In
                    values: [fp-app, fp-async, fp-cron, dcluster, sdg-apiserver]
      mutate:
        patchStrategicMerge:
          spec:
            tolerations:
              - {key: dedicated-asg-4-ns, operator: Equal, value: pre-prod, effect: NoSchedule}
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                    - matchExpressions:
                        - {key: dedicated-asg-4-ns, operator: In, values: [pre-prod]}
