apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "nymgate.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "nymgate.selector" . | nindent 6 }}
