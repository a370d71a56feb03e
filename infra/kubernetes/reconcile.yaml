# The batch job runs inside this one pod, so the stream's cluster needs no spare slots.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: paylake-reconcile
spec:
  schedule: "30 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 4
      template:
        spec:
          serviceAccountName: flink
          restartPolicy: Never
          containers:
            - name: reconcile
              image: paylake:0.1.0
              command: [paylake, reconcile, -c, /etc/paylake/paylake.yaml]
              env:
                - {name: PAYLAKE_JAVA_OPTS, value: -Xmx5g}
              envFrom:
                - secretRef: {name: paylake}
              resources:
                requests: {cpu: "4", memory: 8Gi}
                limits: {cpu: "4", memory: 8Gi}
              volumeMounts:
                - {name: config, mountPath: /etc/paylake}
          volumes:
            - name: config
              configMap: {name: paylake}
