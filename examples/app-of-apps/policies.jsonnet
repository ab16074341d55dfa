// List each file of policies/ here.
{
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'rendergate-policies' },
  data: {
    'disallow-latest-tag.yaml': importstr 'policies/disallow-latest-tag.yaml',
  },
}
