{{- if .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "skewguard.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "skewguard.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    {{- range $port, $from := dict "https" .Values.networkPolicy.webhookFrom "metrics" .Values.networkPolicy.metricsFrom }}
    - ports:
        - port: {{ $port }}
      {{- with $from }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
{{- end }}
