apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "skewguard.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  # A broken pod must not hold up the drain that would cure it.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "skewguard.selector" . | nindent 6 }}
