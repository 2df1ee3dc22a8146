{{- define "skewguard.webhookMetadata" -}}
name: skewguard
labels:
  {{- include "skewguard.labels" . | nindent 2 }}
annotations:
  # Stops AKS from rewriting namespaceSelector, which GitOps tools would then fight for ever.
  admissions.enforcer/disabled: "true"
  {{- if eq .Values.tls.provider "cert-manager" }}
  cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/skewguard
  {{- else if eq .Values.tls.provider "openshift" }}
  service.beta.openshift.io/inject-cabundle: "true"
  {{- end }}
{{- end }}

{{- /* One webhook. With "fields", it is called only for a write that sets or changes one of them. */ -}}
{{- define "skewguard.webhook" -}}
- name: {{ .name }}.{{ .path }}.skewguard.internal
  admissionReviewVersions: [v1]
  sideEffects: None
  timeoutSeconds: 5
  failurePolicy: {{ .failurePolicy }}
  matchPolicy: Equivalent
  clientConfig:
    service:
      name: skewguard
      namespace: {{ .root.Release.Namespace | quote }}
      path: /{{ .path }}
      port: 443
    {{- if and (eq .root.Values.tls.provider "secret") .root.Values.tls.caBundle }}
    caBundle: {{ b64enc .root.Values.tls.caBundle }}
    {{- end }}
  rules:
    - apiGroups: [{{ .group }}]
      apiVersions: ["*"]
      resources: [{{ .resource }}]
      operations: [{{ .operations | default "CREATE, UPDATE" }}]
      scope: {{ .scope }}
  matchConditions:
    {{- with .fields }}
    - name: sets-or-changes-a-guarded-field
      expression: >-
        oldObject == null ? (
        {{- range $index, $field := . }}
        {{ if $index }}|| {{ end }}object.{{ $field }}.hasValue()
        {{- end }}
        ) : (
        {{- range $index, $field := . }}
        {{ if $index }}|| {{ end }}object.{{ $field }} != oldObject.{{ $field }}
        {{- end }}
        )
    {{- end }}
    {{- with .condition }}
    - name: {{ .name }}
      expression: {{ .expression | quote }}
    {{- end }}
{{- end }}
