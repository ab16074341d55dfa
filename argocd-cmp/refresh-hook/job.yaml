# For the Application that holds the gate's policies. Argo CD caches renders by commit, so new policies judge nothing
# until the apps are hard-refreshed. See docs/argocd.md.
apiVersion: batch/v1
kind: Job
metadata:
  name: rendergate-refresh
  annotations:
    argocd.argoproj.io/hook: PostSync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation,HookSucceeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {app.kubernetes.io/name: rendergate-refresh}
    spec:
      serviceAccountName: rendergate-refresh
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      # A kubelet updates a mounted ConfigMap when it gets round to it, and tells nobody. A refresh before that would
      # cache the old verdict again. A new pod mounts the current ConfigMap, so a finished rollout is the proof.
      initContainers:
        - name: restart
          image: registry.k8s.io/kubectl:v1.34.3
          command: [kubectl, rollout, restart, deployment/argocd-repo-server]
          resources: &resources
            requests: {cpu: 10m, memory: 64Mi}
            limits: {cpu: 500m, memory: 512Mi}
          securityContext: &security
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
        - name: wait
          image: registry.k8s.io/kubectl:v1.34.3
          command: [kubectl, rollout, status, deployment/argocd-repo-server, --timeout=10m]
          resources: *resources
          securityContext: *security
      containers:
        - name: refresh
          image: registry.k8s.io/kubectl:v1.34.3
          command: [kubectl, annotate, applications.argoproj.io, --all, --overwrite, argocd.argoproj.io/refresh=hard]
          resources: *resources
          securityContext: *security
