# Both run the rendergate on PATH, on whole apps: a change to one file can deny an object in another.
- id: rendergate
  name: rendergate (one app)
  description: Judge the app that args names.
  entry: rendergate check
  language: system
  pass_filenames: false
  always_run: true

- id: rendergate-follow
  name: rendergate (every app)
  description: Judge every Argo CD and Flux app under the path that args names.
  entry: rendergate check --follow
  language: system
  pass_filenames: false
  always_run: true
