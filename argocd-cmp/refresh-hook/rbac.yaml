apiVersion: v1
kind: ServiceAccount
metadata:
  name: rendergate-refresh
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rendergate-refresh
rules:
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [argocd-repo-server]
    verbs: [get, list, watch, patch]
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: [list, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: rendergate-refresh
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rendergate-refresh}
subjects:
  - {kind: ServiceAccount, name: rendergate-refresh}
