# Needs the Flink Kubernetes operator 1.13 or newer, the first that knows v2_1.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: paylake
spec:
  image: paylake:0.1.0
  flinkVersion: v2_1
  serviceAccount: flink
  flinkConfiguration:
    high-availability.type: kubernetes
    high-availability.storageDir: s3://your-bucket/ha
    execution.checkpointing.savepoint-dir: s3://your-bucket/savepoints
    # The operator requires these two. The job takes both from paylake.yaml.
    execution.checkpointing.dir: s3://your-bucket/checkpoints
    execution.checkpointing.interval: 30s
    kubernetes.operator.savepoint.format.type: NATIVE
    taskmanager.numberOfTaskSlots: "2"
    metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    metrics.reporter.prom.port: "9249"
  jobManager:
    replicas: 2
    resource: {memory: 2g, cpu: 1}
  taskManager:
    resource: {memory: 4g, cpu: 2}
  podTemplate:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9249"
    spec:
      containers:
        - name: flink-main-container
          envFrom:
            - secretRef: {name: paylake}
          volumeMounts:
            - {name: config, mountPath: /etc/paylake}
      volumes:
        - name: config
          configMap: {name: paylake}
  job:
    jarURI: local:///opt/paylake/paylake-job.jar
    args: [run, -c, /etc/paylake/paylake.yaml, --web-address, "http://paylake-rest:8081"]
    parallelism: 4
    upgradeMode: savepoint
