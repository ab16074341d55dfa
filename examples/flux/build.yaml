# What CI builds. It is never applied to the cluster.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./examples/apps/flux-shop
  targetNamespace: shop
  postBuild:
    substituteFrom:
      - {kind: ConfigMap, name: cluster-settings}
