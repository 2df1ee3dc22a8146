{{- if eq .Values.tls.provider "cert-manager" -}}
# A long-lived CA signs the serving certificate, so a renewal never has to wait for a new caBundle.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "skewguard.metadata" . | fromYaml | merge (dict "name" "skewguard-self-signed") | toYaml | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "skewguard.metadata" . | fromYaml | merge (dict "name" "skewguard-ca") | toYaml | nindent 2 }}
spec:
  isCA: true
  commonName: skewguard-ca
  secretName: skewguard-ca
  duration: 87600h0m0s
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
  issuerRef:
    name: skewguard-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "skewguard.metadata" . | nindent 2 }}
spec:
  ca:
    secretName: skewguard-ca
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "skewguard.metadata" . | nindent 2 }}
spec:
  secretName: {{ .Values.tls.secretName | quote }}
  dnsNames:
    - skewguard.{{ .Release.Namespace }}.svc
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    name: skewguard
{{- end }}
