image:
  # Required. Build docker/Dockerfile and push it to your registry.
  repository: ""
  # The default is the chart's appVersion.
  tag: ""
  pullSecrets: []

# The name of your Secret. Each of its keys becomes a variable. It must hold NYMGATE_DATABASE_URL and NYMGATE_VAULT_KEY,
# and is the place for NYMGATE_UPSTREAM_KEY and NYMGATE_UPSTREAMS.
secret: nymgate

# Any setting from config.example.yaml, except secrets, host and port.
# The Service's names and ingress.host are added to allowed_hosts.
config:
  # Required.
  upstream: ""
  log_format: json
  audit_log: "-"
  # The pods' grace period and the ingress's limits follow from these three.
  shutdown_timeout: 60
  upstream_timeout: 600
  max_body_mb: 32

# Used while autoscaling is off.
replicas: 2
# Each replica opens up to 16 connections to PostgreSQL.
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 5
  targetCPUUtilizationPercentage: 70

resources:
  requests: {cpu: "1", memory: 512Mi}
  limits: {memory: 2Gi}

ingress:
  enabled: false
  className: ""
  # Both are required: requests cross this hop unmasked.
  host: ""
  tlsSecret: ""
  # Added to the chart's own, which switch off buffering in ingress-nginx, and outranking them.
  annotations: {}

networkPolicy:
  enabled: true
  # Who may call the gateway: by default, pods in its namespace. Add your ingress controller and Prometheus.
  from:
    - podSelector: {}
  # What it may call besides DNS. Narrow these with `to`, and add the port of an upstream that is not on 443.
  egress:
    - ports: [{port: 443}]
    - ports: [{port: 5432}]

# For files that the settings name: terms, ca_bundle, tls_cert_file.
extraVolumes: []
extraVolumeMounts: []

podAnnotations: {}
nodeSelector: {}
tolerations: []
