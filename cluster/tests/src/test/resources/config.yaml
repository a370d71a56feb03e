jobmanager.rpc.address: 127.0.0.1
jobmanager.bind-host: 127.0.0.1
taskmanager.host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1
metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory

# Flink's start scripts would work these out.
taskmanager.cpu.cores: 1
taskmanager.memory.task.heap.size: 768m
taskmanager.memory.task.off-heap.size: 0b
taskmanager.memory.framework.heap.size: 128m
taskmanager.memory.framework.off-heap.size: 128m
taskmanager.memory.managed.size: 256m
taskmanager.memory.network.min: 192m
taskmanager.memory.network.max: 192m
taskmanager.memory.jvm-metaspace.size: 256m
taskmanager.memory.jvm-overhead.min: 192m
taskmanager.memory.jvm-overhead.max: 192m

# Quick to notice a process that has gone, and patient with one that is slow.
heartbeat.interval: 500ms
heartbeat.timeout: 2min
pekko.ask.timeout: 2min
client.timeout: 3min
web.refresh-interval: 200ms
cluster.registration.refused-registration-delay: 1s
cluster.registration.error-delay: 1s
resourcemanager.standalone.start-up-time: 5min
