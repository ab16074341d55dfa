apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../plain]
patches:
  - patch: |-
      apiVersion: v1
      kind: Namespace
      metadata:
        name: cni
        labels:
          pod-security.kubernetes.io/enforce: privileged
