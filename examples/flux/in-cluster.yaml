# What the cluster runs. The artifact is already built, so this Kustomization changes nothing in it.
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: shop
  namespace: flux-system
spec:
  interval: 1m
  url: oci://registry.example.com/shop
  ref: {tag: main}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  sourceRef: {kind: OCIRepository, name: shop}
  path: ./
