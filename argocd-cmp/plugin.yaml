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
        tooltip: Relative to the chart, or with a leading / to the repository. Globs work. Later files win.
        collectionType: array
      - name: helm-ignore-missing-value-files
        title: Helm ignore missing values files
        tooltip: Leave out values files that do not exist.
        itemType: boolean
        collectionType: string
      - name: helm-values
        title: Helm values
        tooltip: Inline YAML. It wins over the values files.
        collectionType: string
      - name: helm-parameters
        title: Helm parameters
        tooltip: Passed as --set. They win over the inline values.
        collectionType: map
      - name: helm-string-parameters
        title: Helm string parameters
        tooltip: Passed as --set-string.
        collectionType: map
      - name: helm-file-parameters
        title: Helm file parameters
        tooltip: Passed as --set-file. Each value is a path inside the repository.
        collectionType: map
      - name: helm-release-name
        title: Helm release name
        tooltip: The default is the Application's name.
        collectionType: string
      - name: helm-namespace
        title: Helm namespace
        tooltip: The namespace that the chart sees. The default is the destination.
        collectionType: string
      - name: helm-skip-crds
        title: Helm skip CRDs
        tooltip: Leave out the chart's crds folder.
        itemType: boolean
        collectionType: string
      - name: helm-skip-schema-validation
        title: Helm skip schema validation
        tooltip: Do not check the values against values.schema.json.
        itemType: boolean
        collectionType: string
      - name: helm-skip-tests
        title: Helm skip tests
        tooltip: Also leave out hooks that run as a test and at another time.
        itemType: boolean
        collectionType: string
      - name: helm-kube-version
        title: Helm kube version
        tooltip: The version that the chart sees. The default is the cluster's.
        collectionType: string
      - name: helm-api-versions
        title: Helm API versions
        tooltip: The APIs that the chart sees. The default is the cluster's.
        collectionType: array
      - name: kustomize-name-prefix
        title: Kustomize name prefix
        tooltip: Replaces the kustomization's namePrefix.
        collectionType: string
      - name: kustomize-name-suffix
        title: Kustomize name suffix
        tooltip: Replaces the kustomization's nameSuffix.
        collectionType: string
      - name: kustomize-images
        title: Kustomize images
        tooltip: Such as web:2.0 or web=example.com/web:2.0.
        collectionType: array
      - name: kustomize-replicas
        title: Kustomize replicas
        tooltip: The count for each workload, by name.
        collectionType: map
      - name: kustomize-common-labels
        title: Kustomize common labels
        tooltip: Added to all objects, their templates and their selectors.
        collectionType: map
      - name: kustomize-force-common-labels
        title: Kustomize force common labels
        tooltip: Replace labels that the kustomization already sets.
        itemType: boolean
        collectionType: string
      - name: kustomize-label-without-selector
        title: Kustomize label without selector
        tooltip: Keep the labels out of selectors and templates.
        itemType: boolean
        collectionType: string
      - name: kustomize-label-include-templates
        title: Kustomize label include templates
        tooltip: Without selectors, still label the templates.
        itemType: boolean
        collectionType: string
      - name: kustomize-common-annotations
        title: Kustomize common annotations
        tooltip: Added to all objects and their templates.
        collectionType: map
      - name: kustomize-force-common-annotations
        title: Kustomize force common annotations
        tooltip: Replace annotations that the kustomization already sets.
        itemType: boolean
        collectionType: string
      - name: kustomize-common-annotations-envsubst
        title: Kustomize common annotations envsubst
        tooltip: Put build variables into the annotations.
        itemType: boolean
        collectionType: string
      - name: kustomize-namespace
        title: Kustomize namespace
        tooltip: Replaces the kustomization's namespace.
        collectionType: string
      - name: kustomize-patches
        title: Kustomize patches
        tooltip: A YAML list, added after the kustomization's own patches.
        collectionType: string
      - name: kustomize-components
        title: Kustomize components
        tooltip: Folders, relative to the kustomization.
        collectionType: array
      - name: kustomize-ignore-missing-components
        title: Kustomize ignore missing components
        tooltip: Leave out components that do not exist.
        itemType: boolean
        collectionType: string
      - name: kustomize-kube-version
        title: Kustomize kube version
        tooltip: The version that charts see under --enable-helm.
        collectionType: string
      - name: kustomize-api-versions
        title: Kustomize API versions
        tooltip: The APIs that charts see under --enable-helm.
        collectionType: array
      - name: directory-recurse
        title: Directory recurse
        tooltip: Read subfolders too. A kustomization or a chart in one is not rendered.
        itemType: boolean
        collectionType: string
      - name: directory-include
        title: Directory include
        tooltip: A glob for the relative path, such as {a.yaml,prod/*}.
        collectionType: string
      - name: directory-exclude
        title: Directory exclude
        tooltip: A glob for the relative path. It wins over the include.
        collectionType: string
      - name: directory-disable-extension-filter
        title: Directory disable extension filter
        tooltip: Read files whatever their extension.
        itemType: boolean
        collectionType: string
      - name: jsonnet-ext-vars
        title: Jsonnet ext vars
        tooltip: External variables, as strings.
        collectionType: map
      - name: jsonnet-ext-code
        title: Jsonnet ext code
        tooltip: External variables, as code.
        collectionType: map
      - name: jsonnet-tlas
        title: Jsonnet TLAs
        tooltip: Top-level arguments, as strings.
        collectionType: map
      - name: jsonnet-tla-code
        title: Jsonnet TLA code
        tooltip: Top-level arguments, as code.
        collectionType: map
      - name: jsonnet-libs
        title: Jsonnet libs
        tooltip: Folders for imports, relative to the repository's root.
        collectionType: array
      - name: namespace-labels
        title: Namespace labels
        tooltip: Renders the destination Namespace with these labels.
        collectionType: map
