apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: root
  namespace: argocd
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: argocd}
  source:
    repoURL: https://git.example.com/platform.git
    targetRevision: main
    path: examples/app-of-apps/applications
  syncPolicy:
    automated: {prune: true}
    # A denied child fails the sync of its wave. Keep trying, so that later waves follow once it is fixed.
    retry: {limit: -1, refresh: true}
