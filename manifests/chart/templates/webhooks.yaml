{{- $packs := .Values.packs }}
{{- $boot := dict "root" . "name" "boot-image" "group" "operator.openshift.io" "resource" "machineconfigurations" "scope" "Cluster" }}
{{- $node := dict "root" . "name" "node-image" "group" "karpenter.azure.com" "resource" "aksnodeclasses" "scope" "Cluster" }}
{{- $job := dict "root" . "name" "job-image" "group" "cloud.redhat.com" "resource" "clowdjobinvocations" "scope" "Namespaced" }}
{{- /* This annotation is the only trace of a field that the CRD has pruned. */}}
{{- $lastApplied := "?metadata.?annotations[?'kubectl.kubernetes.io/last-applied-configuration']" }}
{{- $tag := "?metadata.?annotations[?'clowder.redhat.com/expected-image-tag']" }}
{{- $bootFields := list "?spec.?bootImageSkewEnforcement" "?spec.?managedBootImages" }}
{{- $nodeFields := list "?spec.?imageVersion" "?spec.?versions" }}
{{- $jobFields := list $tag "?spec.?appName" "?spec.?jobs" "?spec.?disabled" }}
{{- if not (or $packs.bootImage.enabled $packs.nodeImage.enabled $packs.jobImage.enabled) }}
{{- fail "Every pack is off. Enable at least one under packs." }}
{{- end -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "skewguard.webhookMetadata" . | nindent 2 }}
webhooks:
  {{- if $packs.bootImage.enabled }}
  {{- include "skewguard.webhook" (merge (dict "path" "validate" "failurePolicy" $packs.bootImage.failurePolicy "fields" (append $bootFields $lastApplied)) $boot) | nindent 2 }}
  {{- end }}
  {{- if $packs.nodeImage.enabled }}
  {{- include "skewguard.webhook" (merge (dict "path" "validate" "failurePolicy" $packs.nodeImage.failurePolicy "fields" (append $nodeFields $lastApplied)) $node) | nindent 2 }}
  {{- end }}
  {{- if $packs.jobImage.enabled }}
  {{- include "skewguard.webhook" (merge (dict "path" "validate" "failurePolicy" $packs.jobImage.failurePolicy "fields" $jobFields) $job) | nindent 2 }}
  {{- end }}
{{- if or $packs.bootImage.enabled $packs.jobImage.enabled }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "skewguard.webhookMetadata" . | nindent 2 }}
webhooks:
  {{- if $packs.bootImage.enabled }}
  # This one changes nothing. It explains a denial before the CRD gives its own, so it can always fail open.
  {{- include "skewguard.webhook" (merge (dict "path" "mutate" "failurePolicy" "Ignore" "fields" $bootFields) $boot) | nindent 2 }}
  {{- end }}
  {{- if $packs.jobImage.enabled }}
  {{- $unstamped := dict "name" "has-jobs-and-no-tag" "expression" (printf "object.?spec.?jobs.hasValue() && !object.%s.hasValue()" $tag) }}
  {{- include "skewguard.webhook" (merge (dict "path" "mutate" "failurePolicy" $packs.jobImage.failurePolicy "operations" "CREATE" "condition" $unstamped) $job) | nindent 2 }}
  {{- end }}
{{- end }}
