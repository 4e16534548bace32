apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "nymgate.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- include "nymgate.config" . | nindent 4 }}
