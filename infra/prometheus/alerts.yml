# docs/monitoring.md says what to do about each. The times fit the default window and interval.
# A time that is not known yet is reported as zero or less.
groups:
  - name: paylake
    rules:
      - alert: PaylakeDown
        expr: absent(flink_taskmanager_job_task_operator_paylake_lastCommitTime)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No paylake stream is running.

      - alert: PaylakeNotCommitting
        expr: time() - max by (job_name) (flink_taskmanager_job_task_operator_paylake_lastCommitTime) / 1000 > 300
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} has stopped committing."

      - alert: PaylakeRestarting
        expr: max by (job_name) (increase(flink_jobmanager_job_numRestarts{job_name=~"paylake.*"}[15m])) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} keeps restarting."

      - alert: PaylakeKafkaUnreachable
        expr: sum by (job_name, input) (flink_taskmanager_job_task_operator_paylake_input_unreachablePartitions) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Kafka does not answer for {{ $value }} partitions of {{ $labels.input }}."

      - alert: PaylakeEventTimeBehind
        expr: time() - min by (job_name) (flink_taskmanager_job_task_operator_paylake_joinWatermark > 0) / 1000 > 900
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Event time in {{ $labels.job_name }} is {{ $value | humanizeDuration }} behind the clock."

      - alert: PaylakeSealOverdue
        expr: time() - max by (job_name) (flink_taskmanager_job_task_operator_paylake_sealedUntil > 0) / 1000 > 7200
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The sealed time of {{ $labels.job_name }} ended {{ $value | humanizeDuration }} ago."

      - alert: PaylakeManyLate
        expr: >
          sum by (job_name, input) (rate(flink_taskmanager_job_task_operator_paylake_input_late[15m]))
          / sum by (job_name, input) (rate(flink_taskmanager_job_task_operator_paylake_input_read[15m])) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.input }} arrive late."

      - alert: PaylakeManyRejected
        expr: >
          sum by (job_name, input) (rate(flink_taskmanager_job_task_operator_paylake_input_rejected[15m]))
          / sum by (job_name, input) (rate(flink_taskmanager_job_task_operator_paylake_input_read[15m])) > 0.01
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.input }} are rejected."

      - alert: PaylakeBackPressure
        expr: max by (job_name) (flink_taskmanager_job_task_backPressuredTimeMsPerSecond{job_name=~"paylake.*"}) > 800
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} has run at its limit for half an hour."

      - alert: PaylakeWebhookFailing
        expr: max by (job_name) (flink_taskmanager_job_task_operator_paylake_unsentAlerts) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} alerts of {{ $labels.job_name }} wait for a webhook that does not take them."
