# For --probe only. RBAC cannot tell a dry run from a real request, so this lets its holder run pods in every
# namespace, and through them read Secrets. Grant it only to someone who is trusted that far.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: rendergate-probe}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: rendergate-probe}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rendergate-probe}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: rendergate-probe}]
