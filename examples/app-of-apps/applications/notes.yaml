apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: notes
  namespace: argocd
  annotations: {argocd.argoproj.io/sync-wave: "1"}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: notes}
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: examples/apps/homelab/notes
  syncPolicy:
    automated: {prune: true}
    syncOptions: [CreateNamespace=true]
