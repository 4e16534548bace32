apiVersion: v1
kind: Service
metadata:
  {{- include "nymgate.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "nymgate.selector" . | nindent 4 }}
  ports:
    - {name: {{ include "nymgate.scheme" . | lower }}, port: 8787, targetPort: api}
