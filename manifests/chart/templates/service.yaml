apiVersion: v1
kind: Service
metadata:
  {{- include "skewguard.metadata" . | nindent 2 }}
  {{- if eq .Values.tls.provider "openshift" }}
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: {{ .Values.tls.secretName | quote }}
  {{- end }}
spec:
  selector:
    {{- include "skewguard.selector" . | nindent 4 }}
  ports:
    - name: https
      port: 443
      targetPort: https
    - name: metrics
      port: 8080
      targetPort: metrics
