apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: rendergate-policies
  namespace: argocd
  annotations: {argocd.argoproj.io/sync-wave: "-1"}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: argocd}
  sources:
    - repoURL: https://git.example.com/platform.git
      targetRevision: main
      path: examples/app-of-apps
      directory: {include: policies.jsonnet}
    - repoURL: https://git.example.com/platform.git
      targetRevision: main
      path: argocd-cmp/refresh-hook
  syncPolicy:
    automated: {prune: true}
