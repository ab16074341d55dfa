apiVersion: v2
name: tricky
description: Values that a careless YAML reader or writer would change.
version: 1.0.0
