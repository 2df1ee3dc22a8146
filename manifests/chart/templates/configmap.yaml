apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "skewguard.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- include "skewguard.config" . | nindent 4 }}
