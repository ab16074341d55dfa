apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: rendergate-config
  namespace: argocd
  annotations: {argocd.argoproj.io/sync-wave: "-2"}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: argocd}
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: examples/app-of-apps
    directory: {include: config.jsonnet}
  syncPolicy:
    automated: {prune: true}
