apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: charts
spec:
  interval: 1h
  url: https://charts.example.com
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: notes
spec:
  interval: 1h
  chart:
    spec:
      chart: notes
      version: 1.0.0
      sourceRef: {kind: HelmRepository, name: charts}
  values:
    replicas: 2
