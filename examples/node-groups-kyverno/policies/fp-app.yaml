# The patch sets the whole list. Appending to tolerations/- would add the entries again on every pass.
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: fp-app
spec:
  rules:
    - name: place
      match:
        any:
          - resources:
              kinds: [Deployment]
              namespaces: [pre-prod]
              names: [fp-app]
      mutate:
        patchesJson6902: |-
          - op: add
            path: /spec/template/spec/tolerations
            value:
              - {key: dedicated-asg-4-ns, operator: Equal, value: pre-prod, effect: NoSchedule}
              - {key: dedicated-node-type, operator: Equal, value: mtype, effect: NoSchedule}
          - op: add
            path: /spec/template/spec/affinity
            value:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                    - matchExpressions:
                        - {key: dedicated-asg-4-ns, operator: In, values: [pre-prod]}
                        - {key: dedicated-node-type, operator: In, values: [mtype]}
