apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: require-labels
spec:
  validationFailureAction: Enforce
  rules:
    - name: name-label
      match:
        any:
          - resources:
              kinds: [Pod]
      exclude:
        any:
          - resources:
              namespaces: [kube-system, kyverno, argocd, metallb-system, cilium-test-*]
          - resources:
              namespaces: [backups, intel-gpu-operator, nfs-provisioner]
      validate:
        message: Label every pod with app.kubernetes.io/name.
        pattern:
          metadata:
            labels:
              app.kubernetes.io/name: "?*"
