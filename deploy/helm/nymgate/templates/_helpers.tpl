{{- define "nymgate.name" -}}
{{ contains "nymgate" .Release.Name | ternary .Release.Name (printf "%s-nymgate" .Release.Name) }}
{{- end }}

{{- define "nymgate.selector" -}}
app.kubernetes.io/name: nymgate
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "nymgate.metadata" -}}
name: {{ include "nymgate.name" . }}
labels:
  {{- include "nymgate.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "nymgate.scheme" -}}
{{ empty .Values.config.tls_cert_file | ternary "HTTP" "HTTPS" }}
{{- end }}

{{/* The settings file. */}}
{{- define "nymgate.config" -}}
{{- $config := deepCopy .Values.config }}
{{- $_ := required "config.upstream is required" $config.upstream }}
{{- range list "database_url" "vault_key" "upstream_key" }}
  {{- if get $config . }}
    {{- fail (printf "config.%s would land in a ConfigMap. Put NYMGATE_%s in the Secret." . (upper .)) }}
  {{- end }}
{{- end }}
{{- range $config.upstreams }}
  {{- if .key }}
    {{- fail "A key in config.upstreams would land in a ConfigMap. Put NYMGATE_UPSTREAMS in the Secret." }}
  {{- end }}
{{- end }}
{{- if or $config.host $config.port }}
  {{- fail "config.host and config.port are fixed by the chart." }}
{{- end }}
{{- /* Whole names: a pattern would admit a name that a web page's owner can register. */}}
{{- $name := include "nymgate.name" . }}
{{- $local := printf "%s.%s" $name .Release.Namespace }}
{{- $hosts := list $name $local (printf "%s.svc" $local) (printf "%s.svc.cluster.local" $local) .Values.ingress.host }}
{{- set $config "allowed_hosts" (concat (compact $hosts) ($config.allowed_hosts | default list)) | toYaml }}
{{- end }}

{{/* What the two containers share. */}}
{{- define "nymgate.container" -}}
{{- $image := .Values.image -}}
image: "{{ required "image.repository is required" $image.repository }}:{{ $image.tag | default .Chart.AppVersion }}"
envFrom:
  - secretRef: {name: {{ .Values.secret | quote }}}
env:
  - {name: NYMGATE_CONFIG, value: /etc/nymgate/config.yaml}
  {{- /* Named, so that a Secret without them stops the pod. */}}
  {{- range list "NYMGATE_DATABASE_URL" "NYMGATE_VAULT_KEY" }}
  - name: {{ . }}
    valueFrom:
      secretKeyRef: {name: {{ $.Values.secret | quote }}, key: {{ . }}}
  {{- end }}
resources: {{ toJson .Values.resources }}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: config, mountPath: /etc/nymgate, readOnly: true}
  - {name: tmp, mountPath: /tmp}
  {{- range .Values.extraVolumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- end }}
