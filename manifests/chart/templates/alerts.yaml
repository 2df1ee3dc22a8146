{{- if .Values.alerts.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- merge (include "skewguard.metadata" . | fromYaml) (dict "labels" .Values.alerts.labels) | toYaml | nindent 2 }}
spec:
  groups:
    # Every replica exports the same gauges, hence max.
    - name: skewguard
      rules:
        - alert: SkewguardStaleNodeImage
          # The second half keeps it quiet while an exception covers every stale class.
          expr: >-
            max by (nodeclass, image_version) (karpenter_image_age_days)
            > {{ dig "nodeImage" "supportWindowDays" 90 .Values.config }}
            and on () skewguard_open_findings{rule="node-image/support-window"} > 0
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: 'AKSNodeClass {{ "{{ $labels.nodeclass }}" }} is on an image that is past its support window.'
        - alert: SkewguardUpgradeBlocked
          expr: max(skewguard_boot_image_upgrade_blocked) == 1
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: The boot image will block the next OpenShift upgrade. Run skewguard audit.
        - alert: SkewguardJobInvocationWaiting
          expr: max by (job_namespace) (skewguard_job_invocation_longest_wait_seconds) > {{ mul .Values.alerts.jobWaitMinutes 60 }}
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: 'A ClowdJobInvocation in {{ "{{ $labels.job_namespace }}" }} is still waiting for its image tag.'
        - alert: SkewguardCertificateExpiring
          expr: min(skewguard_certificate_expiry_timestamp_seconds) - time() < {{ mul .Values.alerts.certificateDays 86400 }}
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The certificate that skewguard serves expires within {{ .Values.alerts.certificateDays }} days.
        - alert: SkewguardSweepFailing
          expr: time() - max(skewguard_last_good_sweep_timestamp_seconds) > {{ max 600 (mul .Values.server.auditInterval 3) }}
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: No replica of skewguard can sweep the cluster, so its gauges are stale. Run skewguard doctor.
{{- end }}
