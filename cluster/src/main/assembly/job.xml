<?xml version="1.0" encoding="UTF-8"?>
<!-- Flink puts the jars in a job jar's lib/ on the job's class path, so none need be merged. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>job</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <!-- Flink's distribution has these. -->
        <exclude>org.apache.flink:*</exclude>
        <exclude>com.esotericsoftware:*</exclude>
        <exclude>com.ververica:frocksdbjni</exclude>
        <exclude>commons-cli:commons-cli</exclude>
        <exclude>org.apache.commons:commons-math3</exclude>
        <exclude>org.apache.logging.log4j:*</exclude>
        <exclude>org.javassist:javassist</exclude>
        <exclude>org.objenesis:objenesis</exclude>
        <exclude>org.slf4j:*</exclude>
        <exclude>tools.profiler:async-profiler</exclude>
        <!-- A cluster cannot share an SQLite catalog. -->
        <exclude>org.xerial:sqlite-jdbc</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
