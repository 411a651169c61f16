<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tickloop</groupId>
    <artifactId>tickloop-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>backend-epoll</artifactId>
  <description>A backend on Linux's epoll(7), through java.lang.foreign.</description>

  <properties>
    <maven.compiler.release>22</maven.compiler.release>
    <descriptor-for-17.phase>process-classes</descriptor-for-17.phase>
    <!-- So that the allocation test does not depend on what the JIT happens to inline. -->
    <test.flags>-XX:-DoEscapeAnalysis</test.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>backend-posix</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>event-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tickloop</groupId>
      <artifactId>backend-posix</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
