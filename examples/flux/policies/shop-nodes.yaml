apiVersion: rendergate/v1
kind: NodeGroup
metadata:
  name: shop
spec:
  labels:
    dedicated: shop
  taints:
    - {key: dedicated, value: shop, effect: NoSchedule}
  match:
    any:
      - resources:
          namespaces: [shop]
