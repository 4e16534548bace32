{{- $scheme := include "nymgate.scheme" . -}}
{{- $pause := 5 -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "nymgate.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "nymgate.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "nymgate.selector" . | nindent 8 }}
      annotations:
        {{- $checksum := dict "checksum/config" (include "nymgate.config" . | sha256sum) }}
        {{- merge $checksum .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      enableServiceLinks: false # a Service named nymgate would set NYMGATE_PORT to a URL
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: {{ add $pause (ceil .Values.config.shutdown_timeout) 10 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "nymgate.selector" . | nindent 14 }}
      initContainers:
        - name: first-key
          command: [nymgate-await-key]
          {{- include "nymgate.container" . | nindent 10 }}
      containers:
        - name: nymgate
          {{- include "nymgate.container" . | nindent 10 }}
          ports:
            - {name: api, containerPort: 8787}
          startupProbe:
            httpGet: {path: /readyz, port: api, scheme: {{ $scheme }}}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: api, scheme: {{ $scheme }}}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: api, scheme: {{ $scheme }}}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop: # requests still arrive until the Service has dropped this pod
              exec: {command: [sleep, {{ quote $pause }}]}
      volumes:
        - name: config
          configMap: {name: {{ include "nymgate.name" . }}}
        - name: tmp
          emptyDir: {medium: Memory, sizeLimit: 64Mi}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
