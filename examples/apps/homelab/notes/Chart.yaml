apiVersion: v2
name: notes
description: A small web app that meets all five policies.
version: 1.0.0
appVersion: 2.3.1
