apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  creationTimestamp: null
data:
  {{- toYaml .Values.strings | nindent 2 }}
  kube-version: {{ .Capabilities.KubeVersion.Version | quote }}
  long-line: {{ repeat 40 "two  spaces " | quote }}
  folded: >-
    one
    two

    three
---
# A document with only a comment.
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: {{ .Release.Name }}
spec:
  booleans: [yes, No, on, OFF, y]
  integers: [0644, 0x1F, 1_000, 9007199254740993, -0]
  floats: [0.1, 1.5e-7, 1e+21, 123456789.125]
  plain: [12:30:45, 2024-01-02, 1.2.3, 500m]
  empty: {map: {}, list: [], nothing: ~}
  base: &base {a: 1, b: 2}
  merged: {<<: *base, b: 3}
  8080: a number as a key
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-migrate
  annotations:
    helm.sh/hook: pre-install
spec:
  template:
    spec:
      restartPolicy: Never
      tolerations: []
      nodeSelector:
      containers:
        - name: migrate
          image: registry.example.com/migrate:1.0
          resources: {limits: {cpu: 0.5, memory: 1024Mi}}
      volumes:
        - name: config
          configMap: {name: {{ .Release.Name }}, defaultMode: 0440}
