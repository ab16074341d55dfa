apiVersion: v1
kind: Namespace
metadata:
  name: backups
---
apiVersion: v1
kind: Namespace
metadata:
  name: dashboard
---
apiVersion: v1
kind: Namespace
metadata:
  name: notes
