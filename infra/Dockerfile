# Flink with paylake in /opt/paylake. From the repository's root, after `mvn package -DskipTests`:
#   docker build -f infra/Dockerfile -t paylake:0.1.0 dist/target
FROM flink:2.1-java17

USER root
ADD paylake-*.tar.gz /opt/
RUN ln -s /opt/paylake-* /opt/paylake \
    && ln -s /opt/paylake/bin/paylake /usr/local/bin/paylake \
    && mkdir /opt/flink/plugins/s3-fs-presto \
    && cp /opt/flink/opt/flink-s3-fs-presto-*.jar /opt/flink/plugins/s3-fs-presto/ \
    && install -d -o flink -g flink /checkpoints

# Lets the paylake command read checkpoints in S3 too.
ENV FLINK_PLUGINS_DIR=/opt/flink/plugins
USER flink
