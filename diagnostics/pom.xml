<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.paylake</groupId>
    <artifactId>paylake</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>paylake-diagnostics</artifactId>
  <description>Looks at inputs and at a running stream: init, check, status and advise.</description>

  <dependencies>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-analytics</artifactId>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-common</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-warehouse</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-sample-shop</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-sample-shop</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.dhatim</groupId>
      <artifactId>fastexcel</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
