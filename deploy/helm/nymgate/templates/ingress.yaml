{{- /* A buffered reply arrives in lumps, and a buffered request can put unmasked text on the controller's disk. */}}
{{- define "nymgate.nginx" -}}
{{- $seconds := add (ceil .Values.config.upstream_timeout) 60 -}}
nginx.ingress.kubernetes.io/proxy-buffering: "off"
nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
nginx.ingress.kubernetes.io/proxy-read-timeout: {{ quote $seconds }}
nginx.ingress.kubernetes.io/proxy-body-size: {{ ceil .Values.config.max_body_mb | int }}m
nginx.ingress.kubernetes.io/backend-protocol: {{ include "nymgate.scheme" . }}
{{- end }}

{{- if .Values.ingress.enabled -}}
{{- $host := required "ingress.host is required" .Values.ingress.host -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "nymgate.metadata" . | nindent 2 }}
  annotations:
    {{- mergeOverwrite (include "nymgate.nginx" . | fromYaml) .Values.ingress.annotations | toYaml | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ required "ingress.tlsSecret is required" .Values.ingress.tlsSecret | quote }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "nymgate.name" . }}
                port: {number: 8787}
{{- end }}
