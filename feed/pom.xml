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

  <artifactId>paylake-feed</artifactId>
  <description>The live feed, for the stream and for reconcile.</description>

  <dependencies>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-ingest</artifactId>
    </dependency>
    <dependency>
      <groupId>io.paylake</groupId>
      <artifactId>paylake-warehouse</artifactId>
    </dependency>
    <dependency>
      <groupId>it.unimi.dsi</groupId>
      <artifactId>fastutil-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>runtime</scope>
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
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
