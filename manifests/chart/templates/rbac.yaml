{{- $sweeps := gt (int .Values.server.auditInterval) 0 -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "skewguard.metadata" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: skewguard
  labels:
    {{- include "skewguard.labels" . | nindent 4 }}
rules:
  {{- if .Values.packs.bootImage.enabled }}
  - apiGroups: [config.openshift.io]
    resources: [infrastructures]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [config.openshift.io]
    resources: [clusterversions]
    resourceNames: [version]
    verbs: [get]
  {{- if $sweeps }}
  - apiGroups: [operator.openshift.io]
    resources: [machineconfigurations]
    verbs: [list]
  {{- end }}
  {{- end }}
  {{- if .Values.packs.nodeImage.enabled }}
  - apiGroups: [karpenter.sh]
    resources: [nodeclaims]
    verbs: [list]
  {{- if $sweeps }}
  - apiGroups: [karpenter.azure.com]
    resources: [aksnodeclasses]
    verbs: [list]
  {{- end }}
  {{- end }}
  {{- if .Values.packs.jobImage.enabled }}
  - apiGroups: [cloud.redhat.com]
    resources: [clowdapps]
    verbs: [get]
  {{- if $sweeps }}
  - apiGroups: [cloud.redhat.com]
    resources: [clowdjobinvocations]
    verbs: [list]
  {{- end }}
  {{- end }}
  {{- if $sweeps }}
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: skewguard
  labels:
    {{- include "skewguard.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: skewguard
subjects:
  - kind: ServiceAccount
    name: skewguard
    namespace: {{ .Release.Namespace | quote }}
