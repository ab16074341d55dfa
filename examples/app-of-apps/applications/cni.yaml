apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: cni
  namespace: argocd
  annotations: {argocd.argoproj.io/sync-wave: "0"}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: cni}
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: examples/apps/cni-installer/labelled
  syncPolicy:
    automated: {prune: true}
