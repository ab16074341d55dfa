# The cases of test_applicationset.py. Each is the spec of a set, with `id`, `show` and `source` in place of a template.
files:
  empty/README.md: ""
  apps/top.yaml: "name: top\n"
  apps/My_Shop/app.yaml: "name: shop\nreplicas: 3\nbig: 1000000\nratio: 0.5\nlive: true\nnone: null\nteam: {name: sales, tags: [a, b]}\n"
  apps/blog/app.yaml: "name: blog\n---\nname: second\n"
  apps/blog/deep/app.yaml: "- {name: one}\n- {name: two}\n"
  apps/.hidden/app.yaml: "name: hidden\n"
  apps/old/app.yaml: "name: old\n"
  regions/blank.yaml: ""
  regions/eu.json: '{"zones": [{"zone": "a"}, {"zone": "b"}]}'
  root.yaml: "name: root\n"

clusters:
  - apiVersion: v1
    kind: Secret
    metadata: {name: prod, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster, env: prod}, annotations: {tier: gold}}
    stringData: {name: Prod_1, server: "https://127.0.0.1:1", project: default}
  - apiVersion: v1
    kind: Secret
    metadata: {name: dev, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster, env: dev}}
    data: {name: ZGV2, server: aHR0cHM6Ly8xMjcuMC4wLjE6Mg==}
  - apiVersion: v1
    kind: Secret
    metadata: {name: other, namespace: default, labels: {argocd.argoproj.io/secret-type: cluster, env: prod}}
    stringData: {name: other, server: "https://127.0.0.1:3"}

generated:
  flat-list:
    id: "{{id}}"
    show: {"key-{{ id }}": "{{values.v}} {{ unknown }} {{}} {{m}}"}
    generators:
      - list: {elements: [{id: a, values: {v: "{{id}}"}}], elementsYaml: "[{id: b, m: 3}]"}
  go-list:
    goTemplate: true
    id: "{{ .id }}"
    show: {a: "{{ .big }} {{ .map.k }} {{ .missing }} {{ .id | upper }}"}
    source: {helm: {valuesObject: {"{{ .id }}": ["{{ .map.k }}", 1], gone: null}}}
    syncPolicy: {preserveResourcesOnDeletion: true}
    generators: [{list: {elements: [{id: a, big: 12345678, map: {k: 2}}]}}]
  flat-directories:
    id: "{{path.basenameNormalized}}"
    show: {a: "{{path}} {{path[0]}} {{path[1]}} {{path.basename}} {{values.v}} {{path.filename}}"}
    generators:
      - git:
          repoURL: REPOSITORY
          revision: HEAD
          directories: [{path: apps/old, exclude: true}, {path: "apps/*"}]
          values: {v: "in-{{path.basename}}"}
  go-directories:
    goTemplate: true
    id: "{{ .p.path.basenameNormalized }}"
    show: {a: "{{ toJson . }}"}
    generators:
      - git: {repoURL: REPOSITORY, revision: HEAD, directories: [{path: "*/**/d?ep"}, {path: "[^a]*"}], pathParamPrefix: p}
  flat-files:
    id: "{{name}}"
    show:
      a: "{{replicas}} {{big}} {{ratio}} {{live}} {{none}} {{team.name}} {{team.tags.1}}"
      b: "{{p.path}} {{p.path[1]}} {{p.path.filename}} {{p.path.filenameNormalized}} {{p.path.basenameNormalized}}"
    generators:
      - git:
          repoURL: REPOSITORY
          revision: HEAD
          pathParamPrefix: p
          files: [{path: "apps/*/app.yaml"}, {path: apps/old, exclude: true}, {path: ./root.yaml}]
  go-files:
    goTemplate: true
    id: "{{ .name | default .path.filenameNormalized }}"
    show: {a: "{{ toJson . }}"}
    generators:
      - git:
          repoURL: REPOSITORY
          revision: HEAD
          files: [{path: "apps/**/*.yaml"}, {path: regions/}, {path: root.yaml}]
          values: {v: "{{ .path.basename }}"}
  flat-clusters:
    id: "{{nameNormalized}}"
    show: {a: "{{name}} {{server}} {{project}} {{metadata.labels.env}} {{metadata.annotations.tier}} {{values.v}}"}
    generators: [{clusters: {values: {v: "{{name}}!"}}}]
  go-clusters:
    goTemplate: true
    id: "{{ .nameNormalized }}"
    show: {a: "{{ .name }} {{ .server }} {{ toJson .metadata.labels }} {{ .values.v }}"}
    generators:
      - clusters: {selector: {matchLabels: {env: prod}}, values: {v: "{{ .metadata.annotations.tier }}"}}
  absent-label:
    goTemplate: true
    id: "{{ .nameNormalized }}"
    show: {a: '[{{ index .metadata.labels "absent" }}] [{{ .metadata.labels.absent }}] [{{ index .values "absent" }}]'}
    generators: [{clusters: {selector: {matchLabels: {env: prod}}, values: {v: w}}}]
  cluster-list:
    goTemplate: true
    id: all
    show: {a: '{{ len .clusters }} {{ (last .clusters).name }}'}
    generators: [{clusters: {flatList: true}}]
  flat-matrix:
    id: "{{env}}-{{nameNormalized}}"
    show: {a: "{{values.v}}"}
    generators:
      - matrix:
          generators:
            - list: {elements: [{env: prod}, {env: dev}]}
            - clusters: {selector: {matchLabels: {env: "{{env}}"}}, values: {v: "{{env}} {{name}}"}}
  go-matrix:
    goTemplate: true
    goTemplateOptions: [missingkey=error]
    id: "{{ .zone }}"
    show: {a: "{{ toJson . }}"}
    generators:
      - matrix:
          generators:
            - git: {repoURL: REPOSITORY, revision: HEAD, files: [{path: "regions/*.json"}]}
            - list: {elements: [], elementsYaml: "{{ .zones | toJson }}"}
  first-wins:
    goTemplate: true
    id: a
    show: {a: "{{ toJson . }}"}
    generators:
      - matrix:
          generators:
            - list: {elements: [{s: "", m: {a: 1, b: false}, l: [1], e: [], z: null}]}
            - list: {elements: [{s: x, m: {b: true, c: 3}, l: [2, 3], e: [1], z: 1, gone: null}]}
  go-merge:
    goTemplate: true
    id: "{{ .id }}"
    show: {a: "{{ toJson . }}"}
    generators:
      - merge:
          mergeKeys: [id]
          generators:
            - list: {elements: [{id: a, m: {x: 1, w: 2}, s: x}, {id: b}]}
            - list: {elements: [{id: a, m: {w: 0}, s: ""}, {id: c}]}
  nested:
    id: "{{nameNormalized}}-{{app}}"
    show: {a: "{{values.size}}"}
    generators:
      - matrix:
          generators:
            - merge:
                mergeKeys: [name]
                generators:
                  - clusters: {values: {size: small}}
                  - list: {elements: [{name: dev, values.size: large}]}
              selector: {matchExpressions: [{key: name, operator: NotIn, values: [in-cluster]}]}
            - list: {elements: [{app: x}, {app: z}]}
        selector: {matchLabels: {app: x}}
  post-selector:
    goTemplate: true
    id: "{{ .id }}"
    generators:
      - list: {elements: [{id: a, m: {live: true, url: "https://a/b"}}, {id: b, m: {live: false}}]}
        selector: {matchLabels: {m.live: "true", m.url: "https://a/b"}}
  own-template:
    id: "{{id}}"
    source: {helm: {releaseName: base, valueFiles: [base.yaml], valuesObject: {a: 1}}}
    generators:
      - list:
          elements: [{id: a}]
          template:
            metadata: {annotations: {own: "{{id}}"}, finalizers: [example.com/own]}
            spec: {project: "", source: {targetRevision: main, helm: {valueFiles: [own.yaml], valuesObject: {b: 2}}}}
      - list: {elements: [{id: b}]}
  patch:
    goTemplate: true
    id: "{{ .id }}"
    show: {kept: a, gone: b}
    source: {helm: {valueFiles: [a.yaml], parameters: [{name: a, value: a}], valuesObject: {a: 1}}}
    generators: [{list: {elements: [{id: a, patched: true}, {id: b}]}}]
    templatePatch: |
      {{- if .patched }}
      metadata: {namespace: other, labels: {id: {{ .id }}}, annotations: {gone: null}, finalizers: [example.com/more]}
      spec:
        project: other
        source:
          helm: {valueFiles: [b.yaml], parameters: [{name: b, value: b}], valuesObject: {b: {c: 2}}}
      {{- end }}
  flat-patch:
    id: "{{id}}"
    generators: [{list: {elements: [{id: a}]}}]
    templatePatch: '{"metadata": {"labels": {"id": "{{id}}"}}}'

refused:
  missing-key:
    goTemplate: true
    goTemplateOptions: [missingkey=error]
    id: "{{ .absent }}"
    generators: [&one {list: {elements: [{id: a}]}}]
  number-in-flat-list: {id: a, generators: [{list: {elements: [{id: 1}]}}]}
  same-name: {id: a, generators: [*one, *one]}
  clash: {id: a, generators: [{matrix: {generators: [*one, {list: {elements: [{id: b}]}}]}}]}
  three-in-matrix: {id: a, generators: [{matrix: {generators: [*one, *one, *one]}}]}
  too-deep:
    id: a
    generators: [{matrix: {generators: [*one, {matrix: {generators: [*one, {matrix: {generators: [*one, *one]}}]}}]}}]
  same-merge-key:
    id: a
    generators: [{merge: {mergeKeys: [id], generators: [*one, {list: {elements: [{id: a}, {id: a}]}}]}}]
  number-in-patch: {id: a, generators: [*one], templatePatch: "spec: {source: {targetRevision: 1.2}}"}
  list-patch:
    id: a
    source: {helm: {valuesObject: {args: [a]}}}
    generators: [*one]
    templatePatch: "spec: {source: {helm: {valuesObject: {args: [b]}}}}"
  outside: {id: a, generators: [{git: {repoURL: REPOSITORY, revision: HEAD, files: [{path: "../*.yaml"}]}}]}
  deep-patch:
    id: a
    source: {helm: {valuesObject: {image: {name: a, tag: a}}}}
    generators: [*one]
    templatePatch: "spec: {source: {helm: {valuesObject: {image: {tag: b}}}}}"
