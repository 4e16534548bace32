image: {repository: registry.example/nymgate, tag: "2", pullSecrets: [{name: registry}]}
config:
  upstream: https://api.openai.com/v1
  allowed_hosts: [llm.internal.example]
  shutdown_timeout: 300
  max_body_mb: 0.5
  tls_cert_file: /etc/tls/tls.crt
  tls_key_file: /etc/tls/tls.key
  types: {CARD: redact}
autoscaling: {enabled: true}
ingress:
  enabled: true
  className: nginx
  host: llm.corp.example
  tlsSecret: llm-tls
  annotations: {cert-manager.io/cluster-issuer: corp}
networkPolicy:
  from:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: ingress-nginx}
extraVolumes: [{name: tls, secret: {secretName: llm-tls}}]
extraVolumeMounts: [{name: tls, mountPath: /etc/tls, readOnly: true}]
podAnnotations: {example.com/team: platform}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: dedicated, operator: Exists}]
