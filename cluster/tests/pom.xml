<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.paylake</groupId>
    <artifactId>paylake</artifactId>
    <version>0.1.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>paylake-cluster-tests</artifactId>
  <description>The job jar and the release archive, tested as they are shipped.</description>

  <properties>
    <!-- Those on which the session and the application are tested. -->
    <flink.versions>1.20.1,2.1.0,2.2.0</flink.versions>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-it</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <!-- So that the archive is built first. -->
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-dist</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-core</artifactId>
      <version>${iceberg.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.gaul</groupId>
      <artifactId>s3proxy</artifactId>
      <version>2.6.0</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>ch.qos.logback</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.azure</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-common</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-sample-shop</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-cli</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <flink.versions>${flink.versions}</flink.versions>
            <paylake.root>${project.basedir}/../..</paylake.root>
            <paylake.version>${project.version}</paylake.version>
            <paylake.flink-1.20>${project.basedir}/../flink-1.20/target/lib</paylake.flink-1.20>
            <paylake.job.jar>${project.basedir}/../target/paylake-job.jar</paylake.job.jar>
          </systemPropertyVariables>
          <environmentVariables>
            <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
            <!-- S3Proxy does not take a checksum after the body. -->
            <AWS_REQUEST_CHECKSUM_CALCULATION>when_required</AWS_REQUEST_CHECKSUM_CALCULATION>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
