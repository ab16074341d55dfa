// Argo CD runs Jsonnet itself. A chart or a kustomization would need the gate, which needs this ConfigMap.
{
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'rendergate-config' },
  data: {
    'rendergate.yaml': importstr 'rendergate.yaml',
    'cluster.yaml': importstr 'cluster.yaml',
  },
}
