# Makes a denied child Application hold back its parent's later sync waves. See docs/argocd.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: argocd-cm.yaml
