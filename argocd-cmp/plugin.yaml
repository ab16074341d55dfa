# There is no discovery rule on purpose. Argo CD syncs a discovered app ungated when the sidecar is down, while an
# app that names the plugin fails. There is no version either, so that apps name it plainly `rendergate`.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: rendergate
spec:
  generate:
    command: [rendergate, argocd, generate]
  parameters:
    static:
      - name: helm-value-files
        title: Helm values files
        tooltip: Paths inside the repository, relative to the chart. Later files win.
        collectionType: array
      - name: helm-values
        title: Helm values
        tooltip: Inline YAML. It wins over the values files.
        collectionType: string
      - name: helm-parameters
        title: Helm parameters
        tooltip: Passed as --set. They win over all other values.
        collectionType: map
      - name: helm-release-name
        title: Helm release name
        tooltip: The default is the Application's name.
        collectionType: string
